"""The evidence behind one estimate of the maximum Lyapunov exponent."""

import textwrap

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from predictability.lyapunov.evidence import Evidence
from predictability.style import BLACK, BLUE, GREY, VERMILION, WIDTH, house_style, new_figure


def plot_evidence(result: Evidence) -> Figure:
    """The conclusion, over the divergence curve and, where measured, each kind of map and the surrogate test."""
    panels = [("Divergence of neighbours", _draw_divergence)]
    if result.window_exponents:
        panels.append(("Exponent by window", _draw_windows))
    if result.fitted_map:
        panels.append(("The fitted map", _draw_forecasts))
    elif result.surrogates:
        panels.append(("Test of determinism", _draw_surrogates))
    width = WIDTH * (0.55, 0.8, 1.0)[len(panels) - 1]
    with house_style():
        figure = new_figure(2.9, width)
        row = figure.subplots(1, len(panels), width_ratios=[1.5, 1, 1][: len(panels)], squeeze=False)[0]
        figure.suptitle(textwrap.fill(result.reason, round(16 * width)), x=0.01, ha="left", fontsize=8)
        for letter, axes, (title, draw) in zip("abc", row, panels, strict=False):
            axes.set_title(f"({letter}) {title}" if len(panels) > 1 else title)
            draw(axes, result)
    return figure


def _draw_divergence(axes: Axes, result: Evidence) -> None:
    if np.isnan(result.divergence).all():
        axes.text(0.5, 0.5, "No distinct neighbours", transform=axes.transAxes, ha="center", color=GREY)
        axes.set_axis_off()
        return
    time, fitted = np.arange(len(result.divergence)) * result.dt, result.fit_range
    axes.axhline(result.saturation, color=GREY, linestyle=":", label="unrelated states")
    axes.plot(time, result.divergence, color=BLUE, marker="o" if len(time) <= 40 else "", label="nearest neighbours")
    if result.chaotic and not result.fitted_map:
        line = result.divergence[fitted].mean() + result.exponent * (time[fitted] - time[fitted].mean())
        axes.plot(time[fitted], line, color=VERMILION, linewidth=3, alpha=0.6, zorder=1, label="exponent, in fit range")
    else:  # at least two nats, so that a flat curve looks flat, and room for the legend
        low, high = axes.get_ylim()
        axes.set_ylim(min(low - 0.3 * (high - low), high - 2), high + 0.1)
    axes.set(xlabel="Steps" if result.dt == 1 else "Time", ylabel="Mean log distance")
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=result.dt == 1))
    axes.legend(loc="lower right")


def _draw_windows(axes: Axes, result: Evidence) -> None:
    unit = "nats per sample" if result.dt == 1 else "nats per unit of time"
    windows, exponents = list(result.window_exponents), list(result.window_exponents.values())
    axes.axhspan(*result.interval, color=VERMILION, alpha=0.15, linewidth=0, label="interval")
    axes.axhline(result.exponent, color=VERMILION, linestyle="--", label=f"exponent {result.exponent:.3g}")
    axes.plot(windows, exponents, "o", color=BLUE, markersize=4, label="local maps")
    axes.set_ylim(min(0, *exponents), 1.45 * max(result.interval[1], *exponents))  # the legend goes on top
    axes.set(xlabel="Window (samples)", ylabel=f"Exponent ({unit})", xticks=windows, xmargin=0.25)
    axes.legend(loc="upper right")


def _draw_surrogates(axes: Axes, result: Evidence) -> None:
    test = result.surrogates
    assert test is not None
    errors = test.surrogate_errors
    axes.plot(np.linspace(0.8, 1.2, len(errors) + 2)[1:-1], errors, "o", color=GREY, markersize=4)
    axes.plot([0], [test.error], "D", color=BLUE, markersize=5, clip_on=False)
    axes.axhline(test.margin * errors.min(), color=BLACK, linestyle=":")
    axes.annotate(
        "pass mark", (1.5, test.margin * errors.min()), (0, 2), textcoords="offset points", ha="right", size=7
    )
    axes.set_xticks([0, 1], ["series", f"surrogates ({len(errors)})"])
    axes.set(xlim=(-0.5, 1.5), ylim=(0, None), ylabel=f"{test.horizon}-step forecast error (SD)")


def _draw_forecasts(axes: Axes, result: Evidence) -> None:
    fitted = result.fitted_map
    assert fitted is not None
    axes.axline((0, 0), slope=1, color=GREY, linestyle=":")
    axes.plot(fitted.forecast, fitted.actual, "o", color=BLUE, markersize=3, alpha=0.6, markeredgewidth=0)
    axes.set(xlabel="Held-out forecast (SD)", ylabel=f"Actual {fitted.form} (SD)")
