"""Small tables for a section's claims, and their results in a form to compare with known answers."""

import numpy as np
import pandas as pd
import pytest

from predictability.entropy.curve import paper_mase
from predictability.study.tables import Study

_DEFAULTS = {
    "experiment": "e",
    "family": "map",
    "realisation": 1,
    "noise": 0.0,
    "swept": "",
    "n": 12_000,
    "word_length": 5,
    "main_word": True,
    "too_short": False,
    "in_fit": True,
    "wpe": 0.5,
    "wpe_p_value": 0.01,
    "mase_best": 1.0,
    **dict.fromkeys(("structure", "structure_true", "recommended"), ""),
    **dict.fromkeys(("roughness", "mase_floor", "mase_floor_true", "mase_recommended"), np.nan),
    **dict.fromkeys(("mase_naive", "mase_entropy", "pe_steps"), np.nan),
    **dict.fromkeys(("lyapunov_exact", "lyapunov_estimate", "lyapunov_nolds", "lyapunov_nolds_tuned"), np.nan),
}


def systems(prefix, count=5):
    return [f"{prefix}{number}" for number in range(count)]


def study_of(*blocks, models=("naive",), **tables):
    """Each block is a mapping from columns to values, and has a `system`."""
    series = pd.concat([pd.DataFrame(_DEFAULTS | {"signal": block["system"]} | block) for block in blocks])
    series = series.reset_index(drop=True).assign(series=lambda rows: rows.index.map("s{}".format))
    series = series.assign(source=series.get("source", series.series).fillna(series.series))
    if "mase_curve" not in series:
        series["mase_curve"] = paper_mase(series.wpe)
    return Study({"series": series, "models": pd.DataFrame({"model": models}), **tables})


def claims_of(section, study):
    """By name: the value, the baseline, the rows and units used, and the rule in short."""
    found = {}
    for row in section.findings(study).claims:
        assert all(isinstance(row[name], str) and row[name] for name in ("statement", "statistic", "baseline"))
        rule = row["rule"].replace("the 95% interval lies ", "").replace("its margin over the baseline lies", "margin")
        rule = rule.replace("a permutation test gives p at most 0.05", "p")
        numbers = (pytest.approx(row[name], abs=1e-9) for name in ("value", "baseline_value"))
        found[row["claim"]] = (*numbers, row["n"], f"{row['units']} {row['unit']}", rule)
    return found


def column_of(section, study, column):
    return {row["claim"]: row[column] for row in section.findings(study).claims}


def primary_of(section, study):
    return [name for name, primary in column_of(section, study, "primary").items() if primary]
