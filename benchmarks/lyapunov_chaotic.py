"""Chaotic series whose exponent is known: the equations of the dysts collection (Gilpin 2021), integrated here.

The exponents that dysts stores disagree with one another, so each is computed from the equations, by following a
second trajectory that is pulled back to a small distance after every sample (Benettin et al. 1976).
"""

import warnings
import zlib
from collections.abc import Iterator
from dataclasses import dataclass

import numba
import numpy as np

FINE = 100  # stored samples a period of a flow
STORED = 100_000
_FOLLOWED = 400_000
_FAMILIAR = {"map-Logistic", "map-Henon", "flow-Lorenz"}  # in the tests, so never held out
_VECTOR = numba.float64[::1]
_RULE = numba.void(_VECTOR, numba.float64, _VECTOR)


@dataclass(frozen=True)
class Orbit:
    name: str
    flow: bool
    states: np.ndarray  # one column a bounded coordinate
    exponent: float  # nats per stored sample

    @property
    def held_out(self) -> bool:
        """Whether this system is in the half on which no setting of the estimator was chosen."""
        return zlib.crc32(self.name.encode()) % 2 == 1 and self.name not in _FAMILIAR

    def sample(self, length: int = 5000, coordinate: int = 0, per_period: int = 20) -> tuple[np.ndarray, float]:
        """A series, and its exponent in nats per sample."""
        stride = FINE // per_period if self.flow else 1
        return self.states[::stride, coordinate][:length].copy(), self.exponent * stride


@numba.njit
def _advance(rule, state, time, step, substeps, work):
    """One sample: an iterate of a map if `substeps` is 0, and otherwise that many Runge-Kutta steps."""
    slope, probe, total = work[0], work[1], work[2]
    if not substeps:
        rule(state, time, slope)
        state[:] = slope
    for substep in range(substeps):
        h = step / substeps
        for i in range(len(state)):
            slope[i] = total[i] = 0.0
        for reach, weight in ((0.0, 1.0), (0.5, 2.0), (0.5, 2.0), (1.0, 1.0)):
            for i in range(len(state)):
                probe[i] = state[i] + reach * h * slope[i]
            rule(probe, time + (substep + reach) * h, slope)
            for i in range(len(state)):
                total[i] += weight * slope[i]
        for i in range(len(state)):
            state[i] += h / 6 * total[i]


@numba.njit(error_model="numpy")
def _follow(rule, start, step, substeps, count):
    """The states, and the log growth of a small separation at each sample."""
    states, growth = np.full((count, len(start)), np.nan), np.full(count, np.nan)
    size = 1e-8 * np.abs(start).max()
    state, twin, work = start.copy(), start + size / np.sqrt(len(start)), np.zeros((3, len(start)))
    for t in range(count):
        _advance(rule, state, t * step, step, substeps, work)
        _advance(rule, twin, t * step, step, substeps, work)
        distance = np.sqrt(np.sum((twin - state) ** 2))
        if not 0 < distance < np.inf:
            break
        states[t], growth[t] = state, np.log(distance / size)
        twin = state + (twin - state) * (size / distance)
    return states, growth


def _compiled_rule(system, flow: bool):
    """The system's equations behind one signature, so that the integrator is compiled once."""
    size = np.size(system.ic)
    names = {f"p{i}": np.asarray(p, dtype=float)[()] for i, p in enumerate(system.param_list)}
    arguments = [f"state[{i}]" for i in range(size)] + ["time"] * flow + list(names)
    targets = ", ".join(f"out[{i}]" for i in range(size))
    scope = {"equations": system._rhs, **names}
    exec(f"def rule(state, time, out):\n    {targets} = equations({', '.join(arguments)})", scope)
    return numba.cfunc(_RULE, error_model="numpy")(scope["rule"])


def _orbit(system, flow: bool, rng: np.random.Generator) -> Orbit | None:
    """None unless the orbit is bounded and its exponent is clearly positive and the same in each quarter of the run."""
    try:
        rule = _compiled_rule(system, flow)
    except (numba.core.errors.NumbaError, AttributeError):
        return None  # delay equations, and equations that are not in the collection's scalar form
    start = np.ravel(system.ic).astype(float)
    start = start * (1 + 1e-6 * rng.standard_normal(len(start)))
    if not start.any():
        return None
    step, transient = (system.period / FINE if flow else 1.0), 5000
    substeps = 0
    if flow:
        for substeps in (2, 4, 8, 16, 32):
            rough, fine = (_follow(rule, start, step, s, 2 * FINE)[0] for s in (substeps, 2 * substeps))
            if np.all(np.abs(rough - fine).max(axis=0) <= 1e-4 * fine.std(axis=0)):
                break
    states, growth = (part[transient:] for part in _follow(rule, start, step, substeps, transient + _FOLLOWED))
    quarters = growth.reshape(4, -1).mean(axis=1)
    if not (quarters.mean() > (0.001 if flow else 0.02) and np.ptp(quarters) < 0.2 * quarters.mean()):
        return None
    early, whole = states[: STORED // 4].std(axis=0), states.std(axis=0)
    bounded = (whole < 1.5 * early) & (early < 1.5 * whole)
    if not bounded[0]:
        return None
    name = ("flow-" if flow else "map-") + system.name
    return Orbit(name, flow, states[:STORED, bounded], float(quarters.mean()))


def chaotic_orbits(seed: int) -> Iterator[Orbit]:
    """Every map and flow of the collection that has a well-defined positive exponent."""
    from dysts import flows, maps
    from dysts.systems import get_attractor_list

    for module, kind in ((maps, "discrete"), (flows, "continuous_no_delay")):
        for name in get_attractor_list(kind):
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                system = getattr(module, name)()
                orbit = _orbit(system, module is flows, np.random.default_rng([seed, zlib.crc32(name.encode())]))
            if orbit:
                yield orbit
