"""Run the last three rules on as many rows as examples/cluster.yaml has, without a cluster.

    python benchmarks/aggregation.py FOLDER

Their cost follows the number of rows, so only one series of each signal is computed. Every other row is a copy of it,
with its own name and settings and with jittered figures. The results mean nothing.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from predictability.report.study import study_pages
from predictability.study import grid
from predictability.study.aggregate import measured_tables, provenance, with_findings
from predictability.study.drawing import draw_figures
from predictability.study.loading import load_plan
from predictability.study.manifest import replace_files
from predictability.study.plan import Batch, Plan, Slice
from predictability.study.signals import ResolvedSignal
from predictability.study.stages.assess import assess_batch
from predictability.study.stages.entropy import measure_entropy
from predictability.study.stages.forecast import forecast_batch
from predictability.study.stages.generate import generate_batch
from predictability.study.stages.lyapunov import measure_lyapunov
from predictability.study.tables import read_tables, write_tables


def last_row(plan: Plan, signal: ResolvedSignal) -> dict[str, object]:
    plan = replace(plan, batches={"": Batch((Slice(signal, signal.count - 1, signal.count),))})
    series = generate_batch(plan.generate(""))
    forecasts = [forecast_batch(series, plan.forecast("", job)) for job in plan.batches[""].forecast_jobs]
    measures = measure_entropy(series, plan.entropy("")), measure_lyapunov(series)
    return assess_batch(series, plan.assess(""), forecasts, *measures)["series"][0]


def batches(plan: Plan) -> Iterator[dict[str, list[dict[str, object]]]]:
    rng, models = (
        np.random.default_rng(0),
        {signal.source.experiment: last_row(plan, signal) for signal in plan.signals},
    )
    for (part,) in (batch.slices for batch in plan.batches.values()):
        source, model, rows = part.signal.source, models[part.signal.source.experiment], []
        figures = [
            name
            for name, value in model.items()
            if name.startswith(("mase", "wpe", "lyap")) and isinstance(value, float)
        ]
        for index in range(part.start, part.stop):
            point = grid.point_at(source.axes, index // source.realisations)
            name = f"{source.signal}{grid.label(point)} #{index}"
            rows.append(
                model
                | point
                | {"series": name, "source": name}
                | {key: model[key] * rng.uniform(0.5, 1) for key in figures}
            )
        yield {"series": rows}


def main(folder: Path) -> None:
    plan = load_plan(Path(__file__).parents[1] / "examples/cluster.yaml")
    write_tables(folder / "tables", with_findings(measured_tables(batches(plan), plan.models)))
    (folder / "provenance.json").write_text(provenance(plan.resolved_config, plan.code, {}))
    replace_files(folder / "figures", draw_figures(read_tables(folder / "tables")))
    (folder / "report.html").write_text(study_pages(folder)[0], encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
