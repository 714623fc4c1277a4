"""Every table of the study, and the record of how it was made."""

import json
import platform
from collections import defaultdict
from collections.abc import Iterable, Mapping
from importlib.metadata import version
from typing import Any

import pandas as pd

from predictability.study.findings import Findings
from predictability.study.findings.exponent import entropy_growth, exponent
from predictability.study.findings.models import models
from predictability.study.findings.overview import overview
from predictability.study.findings.replication import replication
from predictability.study.findings.sweeps import sweeps
from predictability.study.findings.word_length import word_length
from predictability.study.series_table import batch_table, series_table
from predictability.study.verdicts import CLAIM_COLUMNS

_LIBRARIES = ("predictability", "snakemake", "numpy", "scipy", "numba", "pandas", "statsmodels", "nolds", "matplotlib")


def aggregate(parts: Iterable[Mapping[str, Any]], scans: Iterable[Any]) -> dict[str, pd.DataFrame]:
    """`parts` are the jobs' rows by table. Each becomes a frame as it arrives, which takes a fraction of the memory."""
    pieces = defaultdict(list)
    for part in parts:
        for name, rows in part.items():
            pieces[name].append(batch_table(rows) if name == "series" else pd.DataFrame(rows))
    series, found = series_table(pieces.pop("series")), Findings()
    overview(series, found)
    sweeps(series, found)
    replication(series, found)
    exponent(series, found)
    scan = pd.concat([pd.DataFrame(), *(pd.DataFrame(rows) for rows in scans if rows)], ignore_index=True)
    if len(scan):
        found.table("word_length_scan", scan)
        entropy_growth(series, scan, found)
        word_length(series, scan, found)
    models(series, found)
    for claims in pieces.get("box_jenkins_claims", []):
        found.claims += claims.to_dict("records")
    for name, frames in pieces.items():
        found.table(name, pd.concat(frames, ignore_index=True))
    return {"series": series, "claims": pd.DataFrame(found.claims, columns=CLAIM_COLUMNS), **found.tables}


def provenance(spec: str) -> str:
    config = json.loads(spec)["config"]
    record = {
        "format": 1,
        "seed": config["seed"],
        "python": platform.python_version(),
        "machine": f"{platform.system()} {platform.machine()}",
        "versions": {library: version(library) for library in _LIBRARIES},
        "code": json.loads(spec)["code"],
        "config": config,
    }
    return json.dumps(record, indent=2) + "\n"
