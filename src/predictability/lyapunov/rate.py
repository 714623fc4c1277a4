"""The exponent and its interval, from local maps at several windows or from the divergence curve."""

from dataclasses import dataclass, field

import numpy as np

from predictability.arrays import FloatArray
from predictability.lyapunov.divergence import Divergence
from predictability.lyapunov.gaps import densest_stretch
from predictability.lyapunov.jacobians import follow_tangent
from predictability.lyapunov.states import Embedding, reconstruct

MAX_ROWS = 200_000
_MIN_STEPS = 1000
_BLOCKS = 10
_BIAS = 0.04


@dataclass(frozen=True)
class Rate:
    """Nats per sample."""

    value: float = np.nan
    half_width: float = np.nan
    by_window: dict[int, float] = field(default_factory=dict)


def rate_from_maps(z: FloatArray, embeddings: list[Embedding], noise: float) -> Rate:
    by_window, blocks = {}, []
    for embedding in embeddings:
        rows = embedding.rows(densest_stretch(z, MAX_ROWS * embedding.thinning))
        steps = max(_MIN_STEPS, len(rows) // 10) * 3 // len(embeddings)
        maps = follow_tangent(reconstruct(rows, embedding), steps, noise)
        if len(maps.rates) >= _BLOCKS:
            by_window[embedding.window] = maps.exponent
            blocks.append([block.mean() for block in np.array_split(maps.rates, _BLOCKS)])
    if not blocks:
        return Rate()
    values = np.array(list(by_window.values()))
    value = float(values.mean())
    sampling = np.mean(blocks, axis=0).var(ddof=1) / _BLOCKS
    return Rate(value, 2 * float(np.sqrt(sampling + values.var() + (_BIAS * value) ** 2)), by_window)


def rate_from_curve(divergence: Divergence, steps: slice) -> Rate:
    slope, groups = divergence.slopes(steps)
    sampling = groups.var(ddof=1) / len(groups) if len(groups) > 1 else slope**2
    return Rate(slope, 2 * float(np.sqrt(sampling + (_BIAS * slope) ** 2)))
