"""Running whole studies from tests."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import scipy.linalg  # noqa: F401  (so that its threads are there to be limited)
from threadpoolctl import threadpool_limits

from predictability.report.study import study_pages
from predictability.study.aggregate import measured_tables, provenance, with_findings
from predictability.study.drawing import draw_figures
from predictability.study.loading import load_plan
from predictability.study.manifest import replace_files
from predictability.study.stages.assess import assess_batch
from predictability.study.stages.entropy import measure_entropy
from predictability.study.stages.forecast import forecast_batch
from predictability.study.stages.generate import generate_batch
from predictability.study.stages.leads import follow_leads
from predictability.study.stages.lyapunov import measure_lyapunov
from predictability.study.stages.scan import scan_batch
from predictability.study.tables import read_tables, write_tables

ROOT = Path(__file__).parents[1]
QUICK = ROOT / "examples/quick.yaml"


def hardware_example(folder, length=700):
    """A copy of examples/hardware.yaml, beside a folder of invented counters in the two layouts that it reads."""
    rng, data = np.random.default_rng(0), folder / "Data/set"
    data.mkdir(parents=True)
    one = "cpu-cycles:u,instructions:u"
    two = "CPU2,CPU2,CPU3,CPU3\n" + ",".join(["INST_RETIRED.ANY,CPU_CLK_UNHALTED.THREAD"] * 2)
    for name, header, columns in (("520_0", one, 2), ("625.x264_s0", two, 4), ("625.x264_s1", two, 4)):
        counts = rng.integers(1_000, 2_000, (length, columns))
        np.savetxt(data / f"{name}.csv", counts, "%d", ",", header=header, comments="")
    return Path(shutil.copy(ROOT / "examples/hardware.yaml", folder))


def command(folder, config, *arguments):
    return [sys.executable, "-m", "predictability.cli", "run", "--config", config, "--dir", folder, "--", *arguments]


def run(folder, config, *arguments, status=0, **options):
    done = subprocess.run(command(folder, config, *arguments), capture_output=True, text=True, timeout=900, **options)
    assert done.returncode == status, (done.stdout + done.stderr)[-4000:]
    return done.stdout + done.stderr


def batch_tables(plan, name):
    series = generate_batch(plan.generate(name))
    forecasts = [forecast_batch(series, plan.forecast(name, job)) for job in plan.batches[name].forecast_jobs]
    measures = measure_entropy(series, plan.entropy(name)), measure_lyapunov(series)
    tables = assess_batch(series, plan.assess(name), forecasts, *measures) | follow_leads(series, plan.leads(name))
    return tables | scan_batch(series, plan.scan(name)) if name in plan.scanned else tables


def in_process(config, **overrides):
    """The tables of a study without its experiments, and without the seconds that Snakemake takes to start each job."""
    plan = load_plan(config, overrides)
    with threadpool_limits(1):  # as Snakemake does for a job; more threads change the last digit of a regression
        return with_findings(measured_tables((batch_tables(plan, name) for name in plan.batches), plan.models))


def write_results(folder, config, tables):
    """What the last three rules do."""
    write_tables(folder / "tables", tables)
    replace_files(folder / "figures", draw_figures(read_tables(folder / "tables")))
    (folder / "provenance.json").write_text(provenance(load_plan(config).resolved_config, "", {}))
    report, linked = study_pages(folder)
    (folder / "report.html").write_text(report)
    replace_files(folder / "pages", linked)


def tables(folder):
    return {path.name: path.read_bytes() for path in sorted((folder / "results/tables").glob("*.csv"))}
