"""The choice of embedding. Its window should last about as long as neighbours take to part sevenfold.

A shorter window does not unfold the attractor, and the exponent comes out high. In a longer one even the nearest
states are too far apart for a linear map, and it comes out low. Between them lies a plateau.
"""

from dataclasses import dataclass, replace

import numpy as np

from predictability.lyapunov.gaps import densest_stretch
from predictability.lyapunov.jacobians import LocalMaps, follow_tangent
from predictability.lyapunov.states import Embedding, States, reconstruct
from predictability.numerics.arrays import FloatArray, observed
from predictability.numerics.summaries import mean, median

MIN_STATES = 50
_GROWTH = 2.0  # nats of divergence within a window
_MAX_TURNS = 4.0  # the principal components cannot follow more oscillations than this
_TESTED_ROWS, _LADDER_ROWS = 5000, 3000
_TRIAL_STEPS = 120
# Forecast errors, relative to that of the median: too high for a deterministic series, and for a usable window.
_NOISY, _USELESS = 0.6, 0.85


@dataclass(frozen=True)
class ChosenWindow:
    """The window in samples, and what was learnt on the way to it."""

    window: int
    noise: float  # in standard deviations; 0 if the series has no signal to tell it from
    tried: bool  # whether any window had enough states to try
    predictable: bool  # whether local maps forecast well at any window
    slide: bool = True

    def embedding(self, share: float, exclusion: int | None) -> Embedding:
        """The embedding at this share of the window."""
        return replace(Embedding.spanning(max(round(share * self.window), 2)), theiler=exclusion, slide=self.slide)


@dataclass(frozen=True)
class _Rung:
    window: int
    growth: float  # nats within the window
    error: float
    turns: float


def trial_states(z: FloatArray, embedding: Embedding, rows: int = _TESTED_ROWS) -> States:
    """The states of a stretch that is long enough to judge an embedding by."""
    return reconstruct(embedding.rows(densest_stretch(z, rows * embedding.thinning)), embedding)


def choose_window(z: FloatArray, exclusion: int | None = None) -> ChosenWindow:
    """Try windows of 2, 4, 8 and so on, and find where their growth last rises through the mark.

    The first rise would not do. A spiky series hides its state between spikes, and short windows see wild growth there.
    """
    longest = max(len(z) // 20, 2)
    ladder, noise = _climb(z, longest, exclusion)
    predictable = any(rung.error <= _NOISY for rung in ladder)
    below = [i for i, rung in enumerate(ladder) if rung.growth < _GROWTH and rung.error < _USELESS]
    if not (predictable and below):
        return ChosenWindow(2, noise if predictable else 0.0, bool(ladder), predictable)
    rung, above = ladder[below[-1]], ladder[below[-1] + 1 :]
    if above and above[0].growth >= _GROWTH:
        window = float(np.interp(_GROWTH, [rung.growth, above[0].growth], [rung.window, above[0].window]))
    else:
        window = rung.window * _GROWTH / max(rung.growth, _GROWTH / 1.4)
    choice = ChosenWindow(
        max(round(min(window, longest, rung.window * _MAX_TURNS / rung.turns)), 2), noise, bool(ladder), predictable
    )
    return replace(choice, slide=_sliding_is_sound(z, choice.embedding(0.85, exclusion), noise))


def _try(states: States, noise: float) -> LocalMaps:
    return follow_tangent(states, min(_TRIAL_STEPS, len(states.values) // 3), noise, runs=3)


def _climb(z: FloatArray, longest: int, exclusion: int | None) -> tuple[list[_Rung], float]:
    """The rungs, and the least noise seen. It stops at too many oscillations or gaps, or where forecasts fail."""
    ladder, noises, window = list[_Rung](), list[float](), 2
    while window <= longest:
        states = trial_states(z, replace(Embedding.spanning(window), theiler=exclusion), _LADDER_ROWS)
        if len(states.times) < max(MIN_STATES, len(states.values) // 10 if ladder else 0):
            break
        maps, values = _try(states, min(noises, default=0.0)), observed(states.values)
        spread = mean(np.abs(values - median(values)))
        if not (len(maps.rates) and spread and states.turns):
            break
        noises.append(maps.noise)
        ladder.append(_Rung(window, maps.exponent * window, maps.error / spread, states.turns))
        if states.turns > _MAX_TURNS / 1.4 or (window >= 8 and min(rung.error for rung in ladder[-2:]) > _USELESS):
            break
        window *= 2
    return ladder, min(noises, default=0.0)


def _sliding_is_sound(z: FloatArray, embedding: Embedding, noise: float) -> bool:
    """A map that turns slowly looks smooth, but has no states between its iterates, so sliding spoils its forecasts."""
    states = trial_states(z, embedding, _LADDER_ROWS)
    if not states.smooth:
        return True
    sliding, fixed = (_try(s, noise) for s in (states, replace(states, embedding=replace(embedding, slide=False))))
    return not sliding.typical_error > 1.6 * fixed.typical_error
