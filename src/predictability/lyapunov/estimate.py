"""From a series to a conclusion and an exponent."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from predictability.errors import PredictabilityError, SeriesTooShort
from predictability.lyapunov import conclusion as conclusions
from predictability.lyapunov.conclusion import Conclusion
from predictability.lyapunov.divergence import Divergence, measure_divergence
from predictability.lyapunov.fitted_map import FEWEST_VALUES, fit_map, refit_map
from predictability.lyapunov.gaps import bridge_short_gaps, densest_stretch, trim_gaps
from predictability.lyapunov.options import Options
from predictability.lyapunov.outliers import without_outliers
from predictability.lyapunov.rate import MAX_ROWS, rate_from_curve, rate_from_maps
from predictability.lyapunov.recurrence import amplitude_growth, crossings, long_range_error, swings_evenly
from predictability.lyapunov.result import Lyapunov
from predictability.lyapunov.window import ChosenWindow, choose_window, trial_states
from predictability.numerics.arrays import FloatArray, as_series, count_observed
from predictability.numerics.embedding import complete_times
from predictability.numerics.resolution import is_constant
from predictability.numerics.summaries import snap

MIN_LENGTH = FEWEST_VALUES
_MIN_CROSSINGS = 3
_SHARPER = 3  # times more accurate than the cycle's own forecast that a map must be, to set a cycle's exponent
# Shares of the chosen window: where the tests have most power, and where the exponent is measured.
_TESTED, _MEASURED = 0.6, (0.7, 0.85, 1.0)


def max_lyapunov(
    x: ArrayLike,
    dt: float = 1.0,
    *,
    dimension: int | None = None,
    delay: int | None = None,
    exclusion: int | None = None,
    fit_range: slice | tuple[int, int] | None = None,
    rng: int | np.random.Generator | None = 0,
) -> Lyapunov:
    """The maximum Lyapunov exponent of `x` in nats per unit of time, where samples are `dt` apart.

    It is the mean growth rate of a tangent vector under maps that are fitted to the series. It is 0 for a series that
    repeats, and NaN for one that no map predicts: `.reason` says why. NaN in `x` marks a gap.

    A state is `dimension` values, `delay` samples apart, and states at most `exclusion` samples apart are not
    neighbours. Each is chosen from the data unless given. With `fit_range`, the exponent of a chaotic series is
    instead the slope of the divergence curve over those steps. `rng` seeds the surrogates.
    """
    series = as_series(x)
    options = Options.checked(dt, dimension, delay, exclusion, fit_range, rng)
    needed, count = MIN_LENGTH + options.extra_length, count_observed(series)
    if count < needed:
        advice = " with these settings; lower them" if options.extra_length else ""
        raise SeriesTooShort(f"a Lyapunov exponent needs {needed} observed values, got {count}{advice}")
    constant = is_constant(series)
    series = without_outliers(trim_gaps(series))
    z = bridge_short_gaps(snap(series))

    choice = choose_window(z, options.exclusion)
    states = trial_states(z, options.embedding(choice.embedding(_TESTED, options.exclusion)))
    divergence = measure_divergence(states, choice.noise, options.fit_range.stop if options.fit_range else 0)
    lag, repeat_error = long_range_error(densest_stretch(z, MAX_ROWS))
    if constant:
        conclusion = conclusions.CONSTANT
    elif repeat_error <= conclusions.EXACT:
        conclusion = _regular(z, lag, repeat_error, conclusions.NOISE)
    elif crossings(z) < _MIN_CROSSINGS:  # explosive growth parts neighbours too, and its flat start looks like returns
        conclusion = conclusions.NO_RETURN
    else:
        conclusion = _look_for_chaos(z, choice, divergence, options)
        if not (conclusion.chaotic or conclusion.reason == conclusions.MIXED.reason or swings_evenly(z)):
            conclusion = _from_fitted_map(series, repeat_error, conclusion, options)
        if conclusion.chaotic and options.fit_range:
            conclusion = replace(conclusion, rate=rate_from_curve(divergence, options.fit_range))
        if conclusion.chaotic and np.isnan(conclusion.rate.half_width):
            raise PredictabilityError("these settings leave too few states without gaps; lower them, or leave them out")
        if not conclusion.chaotic and repeat_error <= conclusions.REGULAR:
            conclusion = _regular(z, lag, repeat_error, conclusion)
    conclusion = conclusions.with_resolution(conclusion, series[-MAX_ROWS:])

    rate, dt = conclusion.rate, options.dt
    embedding = options.embedding(choice.embedding(1.0, options.exclusion))
    dimension, delay = embedding.dimension, embedding.delay * embedding.thinning
    if conclusion.fitted_map:
        dimension, delay = conclusion.fitted_map.dimension, round(conclusion.fitted_map.step)
    fitted = options.fit_range or divergence.rising_part
    return Lyapunov(
        exponent=rate.value / dt,
        interval=((rate.value - rate.half_width) / dt, (rate.value + rate.half_width) / dt),
        deterministic=conclusion.chaotic or conclusion.regular,
        chaotic=conclusion.chaotic,
        reason=conclusion.reason,
        dt=dt,
        dimension=dimension,
        delay=delay,
        exclusion=embedding.exclusion,
        divergence=divergence.curve,
        fit_range=fitted,
        divergence_slope=divergence.slope(fitted) / dt if conclusion.chaotic else np.nan,
        saturation=divergence.saturation,
        window_exponents={window: value / dt for window, value in rate.by_window.items()},
        long_range_error=repeat_error,
        surrogates=conclusion.surrogates,
        fitted_map=conclusion.fitted_map,
    )


def _look_for_chaos(z: FloatArray, choice: ChosenWindow, divergence: Divergence, options: Options) -> Conclusion:
    """A fixed embedding sets the exponent, and may reveal chaos that the chosen one misses, but cannot hide any."""
    chosen = [choice.embedding(share, options.exclusion) for share in _MEASURED]
    fixed = [options.embedding(embedding) for embedding in chosen]
    if choice.tried:
        conclusion = conclusions.NOISE
    elif len(complete_times(z, range(4))) < len(z) / 2:
        conclusion = conclusions.TOO_FEW_STATES
    else:
        conclusion = conclusions.NO_MAP
    if choice.predictable:
        tested = choice.embedding(_TESTED, options.exclusion)
        own = measure_divergence(trial_states(z, tested), choice.noise) if options.fix_embedding else divergence
        conclusion = conclusions.look_for_chaos(z, own, chosen, choice.noise, options.rng)
    if options.fix_embedding and conclusion.surrogates and conclusion.chaotic:
        rate = rate_from_maps(z, fixed, choice.noise, conclusion.surrogates.ratio)
        # One embedding cannot show its own bias, but its distance from the chosen ones does.
        doubt = float(np.hypot(rate.half_width, rate.value - conclusion.rate.value))
        conclusion = replace(conclusion, rate=replace(rate, half_width=doubt))
    elif options.fix_embedding:
        conclusion = conclusions.look_for_chaos(z, divergence, fixed, choice.noise, options.rng)
    return conclusion


def _from_fitted_map(x: FloatArray, repeat_error: float, local: Conclusion, options: Options) -> Conclusion:
    """Local maps need many clean values, and one fitted map few. Where the first find no chaos, the second is tried."""
    fitted = fit_map(x)
    if fitted and repeat_error < min(conclusions.REGULAR, fitted.noise):  # the distant past forecasts better
        return local
    if fitted and options.fix_embedding:
        fitted = refit_map(x, fitted, options.dimension, options.delay)
    return conclusions.from_map(fitted, local.surrogates) if fitted else local


def _regular(z: FloatArray, lag: int, error: float, other: Conclusion) -> Conclusion:
    """For a series that repeats. A fitted map may know better than 0 how small errors fare on the cycle."""
    cycle = conclusions.regular(lag, error, other.surrogates)
    if abs(amplitude_growth(z)) > cycle.rate.half_width / 2:
        return conclusions.TRANSIENT
    if not other.fitted_map or _SHARPER * other.fitted_map.noise > error:
        return cycle
    reason = f"{cycle.reason} The exponent is that of a nonlinear map which predicts it."
    return replace(cycle, reason=reason, rate=other.rate, fitted_map=other.fitted_map)
