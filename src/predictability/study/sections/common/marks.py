"""Marks and labels that the sections' figures share."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from predictability.backtesting import MASE_RESOLUTION
from predictability.study.sections.common.kinds import KINDS, kind_of
from predictability.study.tables import Study
from predictability.style import GREY, MARKERS, MODEL_COLOURS, PALETTE

# By name, what draws each figure. One that finds nothing to draw returns None.
Drawings = Mapping[str, Callable[[], Figure | None]]

EXPONENT = "exponent (nats per sample)"
AXIS_LABELS = {
    "noise": "noise (standard deviations)",
    "sampling_step": "sampling step (time units)",
    "length": "length (samples)",
    "lag": "lag (samples)",
    "delay": "delay (samples)",
    "period": "period (samples)",
}
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
# After the house palette, colours that are as far from it and from each other as so many can be.
_MORE_COLOURS = (
    *("#7B3294", "#8C510A", "#B2182B", "#17BECF", "#66A61E", "#F781BF", "#08306B", "#BCBD22", "#E7298A", "#00441B"),
    *("#FF7F6E", "#7570B3", "#C49C94", "#5AB4AC", "#67001F", "#4363FF", "#A6D854", "#B15DFF", "#6B6B00", "#FFC400"),
)
_COLOURS = (*PALETTE[:6], *_MORE_COLOURS)
_MARKERS = MARKERS[:7]  # so many that no two of 182 systems share both colour and marker
_MOST_SYSTEMS = 8  # that colours can tell apart
_LEGIBLE_MARKER = 4.5  # points: in a legend, a smaller one shows neither its shape nor its colour
_MANY_POINTS = 3_000  # beyond which they are drawn as a picture, to keep the PDF small


def groups_of(rows: pd.DataFrame) -> pd.Series:
    """What a colour stands for: the system, or among many the kind."""
    return kind_of(rows) if rows.system.nunique() > _MOST_SYSTEMS else rows.system


class Looks:
    """Each system's and each kind's one colour and marker, throughout a study."""

    def __init__(self, study: Study) -> None:
        systems = study.series.drop_duplicates("system")
        places = systems.groupby(systems.family == "processor").cumcount()  # programs have figures of their own
        collections = study.tables.get("public_series", pd.DataFrame({"collection": []})).collection.unique()
        self._places = {name: place for names in (KINDS, collections) for place, name in enumerate(names)}
        self._places |= zip(systems.system, places, strict=True)

    def colour(self, system: str) -> str:
        return _COLOURS[self._places[system] % len(_COLOURS)]

    def marker(self, system: str) -> str:
        return _MARKERS[self._places[system] % len(_MARKERS)]

    def scatter(
        self, axes: Axes, rows: pd.DataFrame, x: pd.Series, y: pd.Series, size: float = 3.5, by: str = ""
    ) -> None:
        """By `groups_of` the rows, or `by` a column. A series that is too short for the word length is hollow."""
        shown, groups = x.notna() & y.notna(), rows[by] if by else groups_of(rows)
        short = rows.get("too_short", pd.Series(False, rows.index))
        for (system, hollow), points in rows[shown].groupby([groups[shown], short[shown]], sort=False):
            face: dict[str, Any] = {"mfc": "none", "mew": 0.7} if hollow else {"mew": 0, "alpha": 0.75}
            axes.plot(
                x[points.index],
                y[points.index],
                self.marker(system),
                color=self.colour(system),
                ms=size,
                label=shorten(system, 18) + (", too short" if hollow else ""),
                rasterized=len(points) > _MANY_POINTS,
                **face,
            )


def wpe_label(rows: pd.DataFrame) -> str:
    return f"WPE (word length {rows.word_length[rows.main_word].iloc[0]:.0f})"


def model_colour(model: str) -> str:
    spare = _MORE_COLOURS[zlib.crc32(model.encode()) % len(_MORE_COLOURS)]
    return MODEL_COLOURS.get(model, spare)


def _power_of_ten(value: float, _: object) -> str:
    if 1e-2 <= value < 1e4:
        return f"{value:g}"
    mantissa, power = f"{value:.0e}".split("e")
    return f"{'' if mantissa == '1' else mantissa + '·'}10{str(int(power)).translate(_SUPERSCRIPTS)}"


def log_scale(axes: Axes, which: str, ticks: int = 6) -> None:
    """A log axis with plain-text labels, since the style turns mathtext off. Call it after plotting."""
    axes.set(**{f"{which}scale": "log"})
    axis = axes.xaxis if which == "x" else axes.yaxis
    low, high = sorted(axis.get_view_interval())
    multiples = (1.0,) if high > 50 * low else (1.0, 2.0, 5.0) if high > 4 * low else tuple(range(1, 10))
    axis.set_major_locator(LogLocator(subs=multiples, numticks=ticks))
    axis.set_major_formatter(FuncFormatter(_power_of_ten))
    axis.set_minor_locator(NullLocator())


def mark_mase_floor(axes: Axes, which: str) -> None:
    """A dotted line where errors that are mere rounding are drawn, if any are."""
    low = (axes.get_xlim() if which == "x" else axes.get_ylim())[0]
    if low <= MASE_RESOLUTION:
        line = axes.axvline if which == "x" else axes.axhline
        line(MASE_RESOLUTION, color=GREY, linestyle=":", linewidth=0.7, label="limit of rounding", zorder=0)


def shared_legend(figure: Figure, columns: int = 4) -> None:
    """Every label in the figure, once, below it."""
    entries = {
        label: handle for axes in figure.axes for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    if not entries:
        return
    legend = figure.legend(
        entries.values(), entries, loc="outside lower center", ncols=columns, columnspacing=1, handletextpad=0.3
    )
    for line in legend.get_lines():
        line.set_markersize(max(line.get_markersize(), _LEGIBLE_MARKER))


def panel_grid(figure: Figure, count: int, columns: int, **sharing: Any) -> Sequence[Axes]:
    """`count` panels, `columns` to a row. The lowest of each column keeps its tick labels."""
    columns = min(columns, count)
    panels = list(figure.subplots(-(-count // columns), columns, squeeze=False, **sharing).flat)
    for index in range(count, len(panels)):
        panels[index].remove()
        panels[index - columns].tick_params(labelbottom=True)
    return panels[:count]


def shorten(text: str, most: int = 26) -> str:
    """Cut in the middle, as names often differ only in their ends."""
    return text if len(text) <= most else text[: (most - 1) // 2] + "…" + text[-(most // 2) :]
