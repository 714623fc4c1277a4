import warnings

import pytest

from predictability import PredictabilityWarning
from predictability.reading import load


@pytest.fixture(autouse=True)
def _quiet():
    with warnings.catch_warnings(action="ignore", category=PredictabilityWarning):
        yield


@pytest.fixture
def read(tmp_path):
    """Read text or bytes as a file."""

    def read(content, name="data.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load(path, **options)

    return read


@pytest.fixture
def plain():
    """A dataset as {name: values}, with None for a gap, so that it can be compared exactly."""
    return lambda dataset: {one.name: [None if x != x else x for x in one.values.tolist()] for one in dataset.series}
