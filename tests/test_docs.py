"""The examples of the manual and of the released ones run, and the manual's links lead somewhere."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from naive_arima import R_RESULTS, SEASONAL
from studies import ROOT

from predictability.study.loading import load_plan

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

MANUALS = sorted((ROOT / "tests/release").glob("*/manual.md"))
PATH = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])


def blocks(language):
    """Each with the folder whose examples it uses. One that has not changed since its release is run once."""
    found = {}
    for page in (*PAGES, *MANUALS):
        home, name = (page.parent, page.parent.name) if page in MANUALS else (ROOT, page.stem)
        for number, code in enumerate(re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)):
            found.setdefault(code, pytest.param(code, home, id=f"{name}-{number}"))
    return list(found.values())


def shell(code):
    done = subprocess.run(["bash", "-ec", code], env=os.environ | {"PATH": PATH}, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def folder(home, tmp_path, monkeypatch):
    shutil.copytree(home / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(("code", "home"), blocks("python"))
def test_python(code, folder, capsys):
    exec(code, {"__name__": "__main__"})
    assert capsys.readouterr().out or len(list(folder.iterdir())) > 1


@pytest.mark.parametrize(("code", "home"), blocks("sh"))
def test_shell(code, folder):
    if "predictability record" in code:
        if not shutil.which("valgrind"):
            pytest.skip("needs Valgrind")
        if "--program" not in code:  # all programs together take minutes
            code = code.replace("predictability record", "predictability record --program col_major")
    shell(code)


def test_the_diagnoses_print_what_their_page_shows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.Series(R_RESULTS["Nile"]["values"], name="flow").to_csv("nile.csv", index=False)
    months = pd.date_range("1949", periods=144, freq="MS")
    pd.Series(SEASONAL["AirPassengers"]["values"], months, name="passengers").to_csv("airline.csv")
    sessions = re.findall(r"^```console\n\$ (.*?)\n(.*?)^```", (ROOT / "docs/diagnose.md").read_text(), re.M | re.S)
    assert len(sessions) == 2
    for command, shown in sessions:
        assert set(shown.splitlines()) - {"..."} <= set(shell(command).splitlines())


@pytest.mark.parametrize(("code", "home"), blocks("yaml"))
def test_configs(code, folder):
    (folder / "examples/doc.yaml").write_text(code)
    assert load_plan(folder / "examples/doc.yaml").batches


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
