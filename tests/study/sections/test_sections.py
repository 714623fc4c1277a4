from small_tables import study_of, systems

from predictability.study.sections import SECTIONS


def test_a_section_without_rows_is_left_out():
    study = study_of({"system": systems("g"), "mase_naive": 1.0})
    assert [section.name for section in SECTIONS if len(section.rows(study))] == ["generated", "overview"]


def test_at_most_twelve_claims_are_primary():
    assert sum(len(section.primary) for section in SECTIONS) <= 12
