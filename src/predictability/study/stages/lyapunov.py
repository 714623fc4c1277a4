"""Our estimate of the exponent, and nolds', for every series of a batch."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from predictability.errors import SeriesTooShort, failure_reason
from predictability.lyapunov import Lyapunov, max_lyapunov
from predictability.numerics.arrays import FloatArray
from predictability.numerics.embedding import mutual_information_delay
from predictability.study.columns import NOISES
from predictability.study.stages.generate import Record

NOLDS_VALUES = 2_000  # its memory is quadratic
NOLDS_RUNS = 3  # of each setting


@dataclass(frozen=True)
class Exponents:
    ours: Lyapunov | None = None
    reason: str = ""  # why we have no estimate
    fault: str = ""  # an error that is not the series' own
    nolds: float = math.nan
    nolds_reason: str = ""
    nolds_tuned: float = math.nan


def _stretch(x: FloatArray) -> FloatArray:
    """The first values of the longest stretch without a gap."""
    edges = np.concatenate([[-1], np.flatnonzero(np.isnan(x)), [len(x)]])
    longest = np.diff(edges).argmax()
    return x[edges[longest] + 1 : edges[longest + 1]][:NOLDS_VALUES]


def nolds_exponent(x: FloatArray, **settings: int) -> float:
    """`nolds.lyap_r`, or NaN if it has no finite answer."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about its own imports, and about the defaults that are under study here
        import nolds

        try:
            exponent = float(nolds.lyap_r(_stretch(x), fit="poly", **settings))  # its default fit is random
        except (ValueError, IndexError, ZeroDivisionError, OverflowError, np.linalg.LinAlgError):
            return math.nan
    return exponent if math.isfinite(exponent) else math.nan


def nolds_settings(x: FloatArray, family: str) -> dict[str, int]:
    """What a careful user would choose. For a flow the delay is about a quarter of a turn, and three are followed."""
    if family != "flow":
        return {"emb_dim": 2, "lag": 1, "min_tsep": 10, "trajectory_len": 6}
    delay = mutual_information_delay(x)
    return {"emb_dim": 4, "lag": delay, "min_tsep": max(4 * delay, 10), "trajectory_len": 12 * delay}


def _ours(x: FloatArray) -> Exponents:
    try:
        ours = max_lyapunov(x)
    except SeriesTooShort as error:
        return Exponents(reason=str(error))
    except Exception as error:
        return Exponents(fault=f"no exponent: {failure_reason(error)}")
    return Exponents(ours, ours.reason if math.isnan(ours.exponent) else "")


def _exponents(record: Record) -> Exponents:
    x, family = record.series.values, record.labels.family
    found = _ours(x)
    if family == "processor" or record.labels.realisation > NOLDS_RUNS:
        reason = f"nolds is slow, so it is not run on traces or beyond realisation {NOLDS_RUNS}"
        return replace(found, nolds_reason=reason)
    default = nolds_exponent(x)
    found = replace(found, nolds=default, nolds_reason="nolds gives no finite value" if math.isnan(default) else "")
    if record.truth and record.truth.structure == "chaotic" and not any(map(record.settings.get, NOISES)):
        return replace(found, nolds_tuned=nolds_exponent(x, **nolds_settings(x, family)))
    return found


def measure_lyapunov(records: Sequence[Record]) -> list[Exponents]:
    return [Exponents() if record.series.problem else _exponents(record) for record in records]
