"""The choice of embedding. Its window should last about as long as neighbours take to part sevenfold.

A shorter window does not unfold the attractor, and the exponent comes out high. In a longer one even the nearest
states are too far apart for a linear map, and it comes out low. Between them lies a plateau.
"""

from dataclasses import dataclass

from predictability.arrays import FloatArray
from predictability.lyapunov.gaps import densest_stretch
from predictability.lyapunov.jacobians import LocalMaps, follow_tangent
from predictability.lyapunov.states import Embedding, States, reconstruct

GROWTH = 2.0  # nats of divergence within a window
MAX_TURNS = 4.0  # the principal components cannot follow more oscillations than this
MIN_STATES = 50
_TRIAL_ROWS = 5000
_TRIAL_STEPS = 150
_HOPELESS = 0.5  # a mean forecast error, in standard deviations; that of the mean is about 0.8


@dataclass(frozen=True)
class Choice:
    """The window in samples, and the least noise and forecast error met on the way to it."""

    window: int
    noise: float
    error: float

    @property
    def hopeless(self) -> bool:
        return not self.error <= _HOPELESS


def trial_states(z: FloatArray, embedding: Embedding) -> States:
    """The states of a stretch that is long enough to judge an embedding by."""
    return reconstruct(embedding.rows(densest_stretch(z, _TRIAL_ROWS * embedding.thinning)), embedding)


def try_states(states: States, noise: float = 0.0) -> LocalMaps:
    return follow_tangent(states, min(_TRIAL_STEPS, len(states.values) // 3), noise)


def choose_window(z: FloatArray, exclusion: int | None = None) -> Choice:
    """Lengthen the window from two steps until it holds enough divergence, or too many oscillations or gaps."""
    window, choice = 2, None
    while True:
        states = trial_states(z, Embedding.spanning(window, exclusion))
        maps = try_states(states, choice.noise if choice else 0.0)
        if choice is None:
            choice = Choice(window, maps.noise, maps.error)
        elif len(states.times) < max(MIN_STATES, len(states.values) // 10) or not len(maps.rates):
            return choice
        choice = Choice(window, min(choice.noise, maps.noise), min(choice.error, maps.error))
        growth = maps.exponent * window
        room = min(GROWTH / max(growth, 1e-9), MAX_TURNS / max(states.turns, 1e-9), len(z) / 20 / window)
        if choice.hopeless and window >= 10:
            return choice
        if not room > 1.15:
            return Choice(max(round(window * max(0.7, room)), 2), choice.noise, choice.error)
        window = max(round(window * min(room, 2.5)), window + 1)
