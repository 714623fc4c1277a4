"""Seeded series from known systems: one table of names."""

import hashlib
import math
from collections.abc import Mapping
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from predictability.errors import PredictabilityError
from predictability.numerics.arrays import MAX_LENGTH, FloatArray, whole_number
from predictability.numerics.summaries import location_and_scale
from predictability.systems.contract import MEAN_ABSOLUTE_NORMAL, Realisation, System
from predictability.systems.dynamics import Dynamics
from predictability.systems.equations import DYNAMICS
from predictability.systems.periodic import CYCLES
from predictability.systems.recorded import RECORDS
from predictability.systems.stochastic import PROCESSES
from predictability.systems.switching import Switching

SYSTEMS: dict[str, System] = {**CYCLES, **PROCESSES, **DYNAMICS, **RECORDS}
REGIMES = Switching({name: SYSTEMS[name] for name in ("tones", "white_noise", "lorenz", "ar", "cosine", "logistic")})
SYSTEMS["regimes"] = REGIMES

# A name means the same in every system, so it has one range.
_RANGES = {
    "d": (0, 2),
    "harmonics": (1, 100),
    "lag": (1, 500),
    "lognormal_noise": (0, 10),
    "period": (1, 1e9),
    "process_noise": (0, 1e6),
    "ratio": (1e-3, 1e3),
    "sampling_step": (1e-4, 100),
    "size": (4, 200),
    "tau": (2, 200),
}


def find_system(name: str) -> System:
    if name not in SYSTEMS:
        raise PredictabilityError(f"system must be one of {', '.join(SYSTEMS)}, got {name!r}")
    return SYSTEMS[name]


def check_parameters(system: System, parameters: Mapping[str, Any]) -> None:
    """Refuse a parameter that a built-in system does not have, or that lies outside its range."""
    for name, value in parameters.items():
        if name not in system.defaults:
            raise PredictabilityError(f"no parameter {name!r}; the system takes {', '.join(system.defaults) or 'none'}")
        if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
            raise PredictabilityError(f"{name} must be a finite number, got {value!r}")
        low, high = _RANGES.get(name, (-math.inf, math.inf))
        if isinstance(system.defaults[name], int):
            whole_number(name, value, int(max(low, 0)), int(min(high, MAX_LENGTH)))
        elif not low <= float(value) <= high:
            raise PredictabilityError(f"{name} must be from {low:g} to {high:g}, got {value!r}")


def random_stream(seed: int, name: str = "") -> np.random.Generator:
    """The stream of the series `name`. It depends on nothing else, so adding a series changes no other."""
    return np.random.default_rng([seed, int.from_bytes(hashlib.sha256(name.encode()).digest()[:16])])


def realise(
    system: System, length: int, rng: np.random.Generator, parameters: Mapping[str, Any], noise: float = 0.0
) -> Realisation:
    """One series, with Gaussian observation noise of `noise` times its standard deviation."""
    if not 0 <= noise < math.inf:
        raise PredictabilityError(f"noise must be 0 or more, got {noise!r}")
    signal_rng, noise_rng = rng.spawn(2)
    parameters = {**system.defaults, **parameters}
    try:
        clean = system.realise(whole_number("length", length, 1), signal_rng, parameters)
    except PredictabilityError as error:
        named = ", ".join(f"{name}={value}" for name, value in parameters.items())
        raise type(error)(f"{error} (with {named})" if named else str(error)) from None
    deviation = noise * location_and_scale(clean.values)[1] if noise else 0.0
    if not deviation:
        return clean
    noisy = clean.observed_with(deviation * noise_rng.normal(size=len(clean.values)), deviation)
    if clean.structure == "periodic" and not parameters.get("lognormal_noise"):
        return replace(noisy, least_error=deviation * MEAN_ABSOLUTE_NORMAL)
    return noisy


def _named(system: str, length: int, seed: int, noise: float, parameters: Mapping[str, float]) -> Realisation:
    definition = find_system(system)
    check_parameters(definition, parameters)
    return realise(definition, length, random_stream(whole_number("seed", seed, 0, 2**63)), parameters, noise)


def generate(
    system: str, length: int = 12_000, *, seed: int = 0, noise: float = 0.0, **parameters: float
) -> FloatArray:
    """`length` values of a system after its transient, with observation noise of `noise` standard deviations."""
    return _named(system, length, seed, noise, parameters).values


def exact_lyapunov(system: str, *, length: int | None = None, seed: int = 0, **parameters: float) -> float:
    """The maximum Lyapunov exponent from a system's equations, in nats per unit of time. NaN if none is finite.

    It is that of a long orbit, or with `length` that of the series which `generate` gives for the same arguments.
    """
    definition = find_system(system)
    check_parameters(definition, parameters)
    if length is None:
        length = definition.long_run(parameters) if isinstance(definition, Dynamics) else 1_000
    series = _named(system, length, seed, 0.0, parameters)
    return series.exponent / series.sampling_step
