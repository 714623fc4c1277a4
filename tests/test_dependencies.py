"""What the source imports is declared, so that `.ci/lowest` tries its lowest version, and is locked."""

import re
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
from studies import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
OPTIONAL = {"distributed", "chronos", "torch", "transformers"}  # of the extras


def names(requirements):
    return {re.sub(r"[._]", "-", re.match(r"[\w.-]*", line)[0].lower()) for line in requirements}


def test_every_import_is_declared():
    source = "".join(path.read_text() for path in (ROOT / "src").rglob("*.py"))
    found = re.findall(r"^ *(?:from (\w+)[\w.]* import |import (\w+))", source, re.M)
    modules = set(map("".join, found)) - sys.stdlib_module_names - OPTIONAL - {"predictability"}
    declared, providers = names(PROJECT["dependencies"]), packages_distributions()
    assert "numpy" in modules
    assert {module for module in modules if not names(providers[module]) & declared} == set()


@pytest.mark.parametrize("lock", ["requirements.lock", "benchmarks/requirements.lock"])
def test_every_dependency_is_locked(lock):
    assert names(PROJECT["dependencies"]) <= names((ROOT / lock).read_text().splitlines())
