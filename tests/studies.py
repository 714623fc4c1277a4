"""Running whole studies from tests."""

import subprocess
import sys
from pathlib import Path

from predictability.study.loading import load_plan
from predictability.study.stages.aggregate import aggregate
from predictability.study.stages.assess import assess_batch
from predictability.study.stages.entropy import measure_entropy
from predictability.study.stages.forecast import forecast_batch
from predictability.study.stages.generate import generate_batch
from predictability.study.stages.lyapunov import measure_lyapunov

ROOT = Path(__file__).parents[1]
QUICK = ROOT / "examples/quick.yaml"


def command(folder, config, *arguments):
    return [sys.executable, "-m", "predictability.cli", "run", "--config", config, "--dir", folder, "--", *arguments]


def run(folder, config, *arguments, status=0, **options):
    done = subprocess.run(command(folder, config, *arguments), capture_output=True, text=True, timeout=900, **options)
    assert done.returncode == status, (done.stdout + done.stderr)[-4000:]
    return done.stdout + done.stderr


def batch_rows(plan, name):
    series = generate_batch(plan.generate(name))
    forecasts = {model: forecast_batch(series, plan.forecast(name, model)) for model in plan.batches[name].models}
    measures = measure_entropy(series, plan.entropy(name)), measure_lyapunov(series)
    return assess_batch(series, plan.assess(name), forecasts, *measures)


def in_process(config, **overrides):
    """The tables of a study, without the seconds that Snakemake takes to start each job."""
    plan = load_plan(config, overrides)
    return aggregate((batch_rows(plan, name) for name in plan.batches), [])


def tables(folder):
    return {path.name: path.read_bytes() for path in sorted((folder / "results/tables").glob("*.csv"))}
