import os
import shutil
import sys

import pytest
from studies import ROOT

from predictability.study import fingerprint
from predictability.study.loading import load_plan
from predictability.study.manifest import edition, replace_files


@pytest.mark.parametrize(
    ("edited", "measures"),
    [
        ("style/__init__.py", False),
        ("report/templates/base.html", False),
        ("report/templates/added.css", False),
        ("numerics/neighbours.py", True),
    ],
)
def test_an_edit_to_the_presentation_measures_nothing_again(tmp_path, monkeypatch, edited, measures):
    shutil.copytree(ROOT / "src/predictability", tmp_path / "copy", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(fingerprint, "_PACKAGE", tmp_path / "copy")
    monkeypatch.setattr(fingerprint, "measuring_code", fingerprint.measuring_code.__wrapped__)
    measuring, everything = fingerprint.measuring_code(), fingerprint.all_code.__wrapped__()
    with (tmp_path / "copy" / edited).open("a") as source:
        source.write("\n")
    assert (fingerprint.measuring_code() != measuring) == measures
    assert fingerprint.all_code.__wrapped__() != everything


def generation(config):
    plan = load_plan(config)
    return [plan.generate(name) for name in plan.batches]


@pytest.mark.parametrize(
    ("edited", "reruns"),
    [("helper.py", True), ("tools/deep/helper.py", True), ("env/lib/helper.py", False), ("notes.txt", False)],
)
def test_own_code_is_its_whole_folder(tmp_path, monkeypatch, edited, reruns):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.delitem(sys.modules, "imports_late", raising=False)
    (tmp_path / "imports_late.py").write_text("def draw(length, rng):\n    import math, helper\n")
    (tmp_path / "study.yaml").write_text("experiments: {own: {system: 'imports_late:draw'}}")
    for name in ("env/pyvenv.cfg", edited):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("A = 1")
    before = generation(tmp_path / "study.yaml")
    (tmp_path / edited).write_text("A = 2")
    assert (generation(tmp_path / "study.yaml") != before) == reruns


def test_a_data_file_counts_by_its_content_and_not_its_date(tmp_path):
    config, data = tmp_path / "study.yaml", tmp_path / "x.csv"
    config.write_text("data: x.csv")
    data.write_text("x\n" + "1\n5\n3\n" * 20)
    before = generation(config)
    os.utime(data, (1, 1))
    assert generation(config) == before
    data.write_text("x\n" + "1\n5\n4\n" * 20)
    os.utime(data, (1, 1))
    assert generation(config) != before


@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_text("other")])
def test_the_edition_rises_only_when_a_file_is_lost_or_altered(tmp_path, damage):
    replace_files(tmp_path, {"a.png": b"a", "b.png": b"b"}, 3)
    (tmp_path / "mine.png").touch()
    assert edition(tmp_path) == 3
    damage(tmp_path / "b.png")
    assert edition(tmp_path) == 4
