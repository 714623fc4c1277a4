"""Running whole studies from tests."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
QUICK = ROOT / "examples/quick.yaml"


def command(folder, config, *arguments):
    return [sys.executable, "-m", "predictability.cli", "run", "--config", config, "--dir", folder, "--", *arguments]


def run(folder, config, *arguments, status=0, **options):
    done = subprocess.run(command(folder, config, *arguments), capture_output=True, text=True, timeout=900, **options)
    assert done.returncode == status, (done.stdout + done.stderr)[-4000:]
    return done.stdout + done.stderr


def tables(folder):
    return {path.name: path.read_bytes() for path in sorted((folder / "results/tables").glob("*.csv"))}
