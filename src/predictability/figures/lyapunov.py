"""The evidence behind one estimate of the maximum Lyapunov exponent."""

import textwrap

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from predictability.figures.style import BLACK, BLUE, GREY, SKY, VERMILION, house_style, new_figure
from predictability.lyapunov.determinism import MARGIN
from predictability.lyapunov.result import Lyapunov


def plot_evidence(result: Lyapunov) -> Figure:
    """The divergence curve, the exponent at each window, and the surrogate test, under the verdict."""
    with house_style():
        figure = new_figure(2.9)
        curve, windows, surrogates = figure.subplots(1, 3, width_ratios=[1.5, 1, 1])
        figure.suptitle(textwrap.fill(result.reason, 125), x=0.01, ha="left", fontsize=8)
        _draw_divergence(curve, result)
        _draw_windows(windows, result)
        _draw_surrogates(surrogates, result)
    return figure


def _rate_unit(result: Lyapunov) -> str:
    return "nats per sample" if result.dt == 1 else "nats per unit of time"


def _leave_empty(axes: Axes, why: str) -> None:
    axes.text(0.5, 0.5, why, transform=axes.transAxes, ha="center", va="center", color=GREY)
    axes.set_axis_off()


def _draw_divergence(axes: Axes, result: Lyapunov) -> None:
    axes.set_title("(a) Divergence of neighbours")
    if np.isnan(result.divergence).all():
        _leave_empty(axes, "No distinct neighbours")
        return
    time, fitted = np.arange(len(result.divergence)) * result.dt, result.fit_range
    axes.axhline(result.saturation, color=GREY, linestyle=":", label="unrelated states")
    axes.plot(time, result.divergence, color=BLUE, marker="o" if len(time) <= 40 else "", label="nearest neighbours")
    if result.chaotic:
        axes.axvspan(time[fitted][0], time[fitted][-1], color=SKY, alpha=0.15, linewidth=0, label="fit range")
        line = result.divergence[fitted].mean() + result.exponent * (time[fitted] - time[fitted].mean())
        axes.plot(time[fitted], line, color=VERMILION, linestyle="--", label="growth at the exponent")
    low, high = axes.get_ylim()
    axes.set_ylim(min(low, high - 2) - (0 if result.chaotic else 0.3 * (high - low)), high)  # a flat curve looks flat
    axes.set(xlabel="Steps" if result.dt == 1 else "Time", ylabel="Mean log distance")
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=result.dt == 1))
    axes.legend(loc="lower right")


def _draw_windows(axes: Axes, result: Lyapunov) -> None:
    axes.set_title("(b) Exponent by window")
    if not result.window_exponents:
        _leave_empty(axes, "Not measured")
        return
    windows, exponents = list(result.window_exponents), list(result.window_exponents.values())
    axes.axhspan(*result.interval, color=VERMILION, alpha=0.15, linewidth=0, label="interval")
    axes.axhline(result.exponent, color=VERMILION, linestyle="--", label=f"exponent {result.exponent:.3g}")
    axes.plot(windows, exponents, "o", color=BLUE, markersize=4, label="local maps")
    axes.set_ylim(min(0, *exponents), 1.15 * max(result.interval[1], *exponents))
    axes.set(xlabel="Window (samples)", ylabel=f"Exponent ({_rate_unit(result)})", xticks=windows, xmargin=0.25)
    axes.legend(loc="lower right")


def _draw_surrogates(axes: Axes, result: Lyapunov) -> None:
    axes.set_title("(c) Test of determinism")
    test = result.surrogates
    if test is None:
        _leave_empty(axes, "Not needed for this verdict")
        return
    errors = test.surrogate_errors
    axes.plot(np.linspace(0.8, 1.2, len(errors) + 2)[1:-1], errors, "o", color=GREY, markersize=4)
    axes.plot([0], [test.error], "D", color=BLUE, markersize=5, clip_on=False)
    axes.axhline(MARGIN * errors.min(), color=BLACK, linestyle=":")
    axes.annotate("pass mark", (1.5, MARGIN * errors.min()), (0, 2), textcoords="offset points", ha="right", size=7)
    axes.set_xticks([0, 1], ["series", f"surrogates ({len(errors)})"])
    axes.set(xlim=(-0.5, 1.5), ylim=(0, None), ylabel=f"{test.horizon}-step forecast error (SD)")
