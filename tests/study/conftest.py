import pytest


@pytest.fixture
def config(tmp_path):
    """Write the text of a config, and return its path."""

    def write(text):
        (tmp_path / "study.yaml").write_text(text)
        return tmp_path / "study.yaml"

    return write
