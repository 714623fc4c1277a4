"""Kinds of rows that several sections tell apart."""

import numpy as np
import pandas as pd

from predictability.study.columns import NOISES

DETERMINISTIC = ("periodic", "map", "flow")
MEASURED = ("processor", "real", "data")
KINDS = ("noise added", "cycles", "chaotic maps", "chaotic flows", "driven by noise", "other kinds")
# The kinds of data, as a sentence names them.
TRACES, GENERATED, PUBLIC, OWN = "processor traces", "generated series", "public series", "your series"


def is_generated(rows: pd.DataFrame) -> pd.Series:
    return ~rows.family.isin(MEASURED)


def is_clean(rows: pd.DataFrame) -> pd.Series:
    """No noise was added, to the values or to the orbit."""
    return rows.reindex(columns=list(NOISES)).astype(float).fillna(0).eq(0).all(axis=1)


def is_clean_deterministic(rows: pd.DataFrame) -> pd.Series:
    return is_clean(rows) & rows.family.isin(DETERMINISTIC)


def kind_of(rows: pd.DataFrame) -> pd.Series:
    """One of `KINDS` for a generated series, and else its program or file."""
    chaotic = rows.structure_true == "chaotic"
    tests = [
        ~is_clean(rows),
        rows.structure_true == "periodic",
        chaotic & (rows.family == "map"),
        chaotic & (rows.family == "flow"),
        rows.family == "stochastic",
    ]
    kinds = pd.Series(np.select(tests, KINDS[:-1], KINDS[-1]), rows.index)
    return kinds.where(is_generated(rows), rows.system)


def has_wpe(rows: pd.DataFrame) -> pd.Series:
    """One that can be compared with the others': at the study's word, from enough values."""
    return rows.main_word & ~rows.too_short & rows.wpe.notna()
