"""Which figures a user can ask of a forecast."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real

from predictability.errors import PredictabilityError

MOST_QUANTILES = 200


@dataclass(frozen=True)
class Request:
    level: float = 0.9
    quantiles: tuple[float, ...] = ()
    total: bool = False  # the row of lead h describes the sum over leads 1 to h
    bounds: tuple[float, float] = (-math.inf, math.inf)  # of each step's value

    @classmethod
    def of(cls, level: object, quantiles: object = None, total: bool = False, bounds: object = None) -> "Request":
        return cls(_share("level", level), _quantiles(quantiles), bool(total), _bounds(bounds))


def quantile_column(share: float) -> str:
    return f"q{share:.10g}"


def _share(name: str, share: object) -> float:
    if not isinstance(share, Real) or not 0 < float(share) < 1:
        raise PredictabilityError(f"{name} must lie strictly between 0 and 1, such as 0.9; got {share!r}")
    return float(share)


def _quantiles(given: object) -> tuple[float, ...]:
    listed = [] if given is None else given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    shares = [_share("quantiles", share) for share in listed]
    if len(shares) > MOST_QUANTILES:
        raise PredictabilityError(f"quantiles must be at most {MOST_QUANTILES}, got {len(shares)}")
    return tuple({quantile_column(share): share for share in shares}.values())


def _bounds(given: object) -> tuple[float, float]:
    ends = [None, None] if given is None else list(given) if isinstance(given, Iterable) else []
    if len(ends) == 2 and all(end is None or isinstance(end, Real) for end in ends):
        low, high = (default if end is None else float(end) for end, default in zip(ends, Request.bounds, strict=True))
        if low < high:
            return low, high
    raise PredictabilityError(
        f"bounds must be a lower and a higher number, such as 0 and 100, or None or inf for an open end; got {given!r}"
    )
