from studies import ROOT
from typer.testing import CliRunner

from predictability.cli import app


def test_init_writes_the_config_and_the_profile_and_never_overwrites(tmp_path):
    folder = tmp_path / "my study"
    assert CliRunner().invoke(app, ["init", str(folder)]).exit_code == 0
    names = ("config.yaml", "profiles/slurm/config.yaml")
    assert all((folder / name).read_bytes() == (ROOT / name).read_bytes() for name in names)
    for kept, lost in (names, names[::-1]):
        (folder / kept).write_text("mine")
        (folder / lost).unlink()
        assert "Kept" in CliRunner().invoke(app, ["init", str(folder)]).output
        assert (folder / kept).read_text() == "mine"
        assert (folder / lost).read_bytes() == (ROOT / lost).read_bytes()
