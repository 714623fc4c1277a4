"""Correlations by lag, as stems over the band of white noise."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from predictability.numerics.arrays import FloatArray
from predictability.style import BLACK, BLUE, SKY


def draw_correlations(axes: Axes, values: FloatArray, band: FloatArray) -> None:
    """`values[k - 1]` belongs to lag k."""
    lags = np.arange(1, len(values) + 1)
    edges, reach = np.append(lags - 0.5, len(values) + 0.5), np.append(band, band[-1])
    axes.fill_between(edges, -reach, reach, step="post", color=SKY, alpha=0.35, linewidth=0)
    axes.axhline(0, color=BLACK, linewidth=0.5)
    axes.vlines(lags, 0, values, color=BLUE, linewidth=0.9)
    axes.plot(lags, values, "o", color=BLUE, markersize=1.8)
    axes.set_xlim(0, len(values) + 0.8)
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
