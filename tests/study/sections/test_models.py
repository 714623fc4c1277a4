import numpy as np
import pytest
from small_tables import claims_of, column_of, study_of, systems

from predictability.study.sections.models import SECTION

MODELS = ("naive", "lma")


@pytest.fixture
def study():
    """The mean wins on noise by a tenth, and loses on chaos by a factor of 4. Only one chaotic series has a low WPE."""
    noise = {"system": systems("n"), "wpe": 1.0, "mase_naive": 1.0, "mase_lma": 1.1}
    noise |= {"structure": "noise", "structure_true": ["noise"] * 4 + ["linear"]}
    noise |= {"mase_floor_true": 2.0, "mase_floor": [2, 2.02, 1.96, 3, 3], "mase_curve": 5.0}
    chaos = {"system": systems("c", 3), "wpe": [0.9, 0.8, 0.79], "mase_naive": 4.0, "mase_lma": 1.0}
    chaos |= {"structure": "chaotic", "structure_true": ["chaotic", "chaotic", ""], "mase_curve": 1.0}
    left_out = {"system": ["u", "v"], "family": ["data", "map"], "structure": ["noise", ""], "mase_naive": 1.0}
    return study_of(noise, chaos, left_out, models=MODELS)


def test_each_choice_of_a_model_is_held_against_always_using_one(study):
    always, eight = 1.1 ** (5 / 8), (8, "8 system")
    assert claims_of(SECTION, study) == {
        "structure_picks_model": (1, always, *eight, "margin below 0"),
        # In the top band one chaotic series outweighs the noise, and a series alone in its band gets LMA.
        "wpe_picks_model": (always, always, *eight, "margin below 0"),
        "structure_is_right": (6 / 7, 4 / 7, 7, "7 system", "above 0.9, and margin above 0"),
        "floor_gives_least_error": (0.02, 1.5, 5, "5 system", "below 0.03, and margin below 0"),
    }


def test_the_reviews_question_is_among_the_papers_models_and_our_advice_among_all():
    block = {"system": systems("a"), "structure": "linear", "mase_naive": 2.0, "mase_lma": 3.0}
    block |= {"mase_local_linear": 1.0, "mase_recommended": [0.9, 0.9, 0.9, 0.9, 1.2]}
    study = study_of(block, models=(*MODELS, "local_linear"))
    found, sources = claims_of(SECTION, study), column_of(SECTION, study, "source")
    assert found["wpe_picks_model"][:2] == (1, 1.5)
    assert found["advice_beats_one_model"][:2] == ((0.9**4 * 1.2) ** (1 / 5), 1)
    assert sources == {"wpe_picks_model": "review", "structure_picks_model": "review", "advice_beats_one_model": "ours"}


def test_a_system_does_not_learn_from_itself():
    one = {"system": ["a"] * 3, "mase_naive": 1.0, "mase_lma": 8.0}
    rest = {"system": systems("b", 4), "mase_naive": 1.1, "mase_lma": 1.0}
    common = {"structure": "linear"}
    cost = claims_of(SECTION, study_of(one | common, rest | common, models=MODELS))["structure_picks_model"][0]
    assert cost == (8**3 * 1.1**4) ** (1 / 7)


def test_the_winners_and_their_costs(study):
    tables = SECTION.findings(study).tables
    assert tables["winners"].to_numpy().tolist() == [
        ["chaotic", 0.6, 0.8, "lma", 1, 1, True],
        ["chaotic", 0.8, 1.0, "lma", 2, 2, True],
        ["noise", 0.8, 1.0, "naive", 5, 5, True],
    ]
    costs = tables["costs"]
    assert costs[["ratio_naive", "ratio_lma"]].to_numpy() == pytest.approx(np.array([[4, 1], [1, 1.1]]))
    assert (list(costs.best), list(costs["count"])) == (["lma", "naive"], [3, 5])
    assert list(tables["structures"]["count"]) == [2, 1, 4]


def test_the_simpler_model_wins_a_near_tie():
    block = {"system": list("abc"), "structure": "linear", "mase_naive": [1.009, 1.011, 1.02], "mase_lma": 1.0}
    winners = SECTION.findings(study_of(block, models=MODELS)).tables["winners"]
    assert winners[["winner", "wins", "count", "leads"]].to_numpy().tolist() == [
        ["lma", 2, 3, True],
        ["naive", 1, 3, False],
    ]


def test_errors_count_against_each_series_own_best_and_only_where_both_choices_have_one():
    block = {"system": systems("a", 7), "structure": "linear"}
    block |= {"mase_naive": [1, 10, 1, 1, 1, np.nan, 5], "mase_lma": [2, 20, 2, 2, 2, 3, np.nan]}
    study = study_of(block, models=MODELS)
    assert claims_of(SECTION, study)["wpe_picks_model"] == (1, 2, 5, "5 system", "margin below 0")
    assert list(SECTION.rows(study).winner) == ["naive"] * 5 + ["lma", "naive"]


def test_a_least_error_of_zero_is_no_measure_of_the_floor():
    block = {"system": systems("a", 6), "structure": "linear", "mase_naive": 1.0, "mase_floor": 0.55, "mase_curve": 1.0}
    found = claims_of(SECTION, study_of(block | {"mase_floor_true": [0.5] * 5 + [0]}))
    assert found["floor_gives_least_error"][:3] == (0.1, 1, 5)


def test_a_model_is_learnt_from_its_mean_cost_however_often_it_failed():
    both = {"system": systems("a"), "mase_naive": 1.0, "mase_lma": 1.3}
    often = {"system": ["b"] * 20, "mase_naive": 1.1, "mase_lma": np.nan, "mase_arima": 1.0}
    rows = [block | {"structure": "linear"} for block in (both | {"mase_arima": 9.0}, often)]
    study = study_of(*rows, models=(*MODELS, "arima"))
    assert claims_of(SECTION, study)["structure_picks_model"][:2] == (1, 1.3)
