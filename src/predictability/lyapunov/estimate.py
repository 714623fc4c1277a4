"""From a series to a verdict and an exponent."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from predictability.arrays import FloatArray, as_series, observed, snap
from predictability.errors import SeriesTooShort
from predictability.lyapunov.determinism import MARGIN, SurrogateTest, compare_with_surrogates
from predictability.lyapunov.divergence import Divergence, measure_divergence
from predictability.lyapunov.gaps import bridge_short_gaps, densest_stretch
from predictability.lyapunov.options import Options
from predictability.lyapunov.rate import MAX_ROWS, Rate, rate_from_curve, rate_from_maps
from predictability.lyapunov.recurrence import long_range_error
from predictability.lyapunov.result import Lyapunov
from predictability.lyapunov.states import States
from predictability.lyapunov.window import MIN_STATES, Choice, choose_window, trial_states

MIN_LENGTH = 100
_EXACT = 1e-4  # long-range errors: that of a cycle which leaves no room for chaos,
_REGULAR = 0.25  # and that of one with a little noise
_PARTING = 0.4
_PAIRS = 400


@dataclass(frozen=True)
class _Verdict:
    reason: str
    rate: Rate = field(default_factory=Rate)
    surrogates: SurrogateTest | None = None
    chaotic: bool = False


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

    It is the mean growth rate of a tangent vector under local linear maps. It is 0 for a series that repeats, and NaN
    for one that is not judged deterministic: `.reason` says why. NaN in `x` marks a gap.

    A state is `dimension` values, `delay` samples apart, and states at most `exclusion` samples apart are not
    neighbours. Each is chosen from the data unless given. With `fit_range`, the exponent is instead the slope of the
    divergence curve over those steps. `rng` seeds the surrogates.
    """
    series = as_series(x)
    options = Options.checked(dt, dimension, delay, exclusion, fit_range, rng)
    needed, count = MIN_LENGTH + options.extra_length, len(observed(series))
    if count < needed:
        advice = " with these settings; lower them" if options.extra_length else "; thousands give a good estimate"
        raise SeriesTooShort(f"a Lyapunov exponent needs {needed} observed values, got {count}{advice}")
    z = bridge_short_gaps(snap(series))

    choice = choose_window(z, exclusion)
    states = trial_states(z, options.embedding(round(0.6 * choice.window)))
    window = max(states.embedding.window, 1)
    steps = max(5 * window, options.fit_range.stop if options.fit_range else 0)
    divergence = measure_divergence(states, steps, _PAIRS, choice.noise)
    lag, repeat_error = long_range_error(densest_stretch(z, MAX_ROWS))

    if not observed(z).any():
        verdict = _Verdict("The series is constant, so nothing in it diverges.", Rate(0.0, 0.0))
    elif repeat_error <= _EXACT:
        verdict = _regular(lag, None)
    else:
        verdict = _look_for_chaos(z, choice, states, divergence, options)
        if not verdict.chaotic and repeat_error <= _REGULAR:
            verdict = _regular(lag, verdict.surrogates)

    rate, dt, embedding = verdict.rate, options.dt, options.embedding(choice.window)
    deterministic = not np.isnan(rate.value)
    fitted = options.fit_range or divergence.rising_part(window // 2)
    return Lyapunov(
        exponent=rate.value / dt,
        interval=((rate.value - rate.half_width) / dt, (rate.value + rate.half_width) / dt),
        deterministic=deterministic,
        chaotic=verdict.chaotic,
        reason=verdict.reason,
        dt=dt,
        dimension=embedding.dimension,
        delay=embedding.delay * embedding.thinning,
        exclusion=embedding.exclusion,
        divergence=divergence.curve,
        fit_range=fitted,
        divergence_slope=divergence.slopes(fitted)[0] / dt if deterministic else np.nan,
        saturation=divergence.saturation,
        window_exponents={length: value / dt for length, value in rate.by_window.items()},
        long_range_error=repeat_error,
        surrogates=verdict.surrogates,
    )


def _regular(lag: int, surrogates: SurrogateTest | None) -> _Verdict:
    reason = f"The series is periodic or quasi-periodic, up to any noise: it can be forecast {lag:,} steps ahead."
    return _Verdict(reason, Rate(0.0, 1 / lag), surrogates)


def _look_for_chaos(
    z: FloatArray, choice: Choice, states: States, divergence: Divergence, options: Options
) -> _Verdict:
    """The cheap tests come first, as most series fail them."""
    if len(states.times) < MIN_STATES:
        return _Verdict("The series has too many gaps to tell whether it is deterministic.")
    if choice.hopeless:
        return _Verdict("Similar states of the series have unlike futures, as in noise, so it has no exponent.")
    window = max(states.embedding.window, 1)
    if not divergence.curve[2 * window] - divergence.curve[window] >= _PARTING:
        return _Verdict("Neighbouring states do not keep parting as they would in chaos, so there is no exponent.")
    test = compare_with_surrogates(states, options.rng)
    if not test.passed:
        reason = (
            f"The series is not clearly more predictable than linear noise, so it has no exponent: its forecast error "
            f"is {test.ratio:.2f} of its surrogates', and determinism needs {MARGIN} or less."
        )
        return _Verdict(reason, surrogates=test)
    embeddings = dict.fromkeys(options.embedding(round(share * choice.window)) for share in (0.7, 0.85, 1))
    rate = rate_from_maps(z, list(embeddings), choice.noise)
    if not rate.value > rate.half_width:
        return _Verdict(
            "The series is predictable, but the growth of small errors cannot be told from zero.", Rate(), test
        )
    if options.fit_range:
        rate = rate_from_curve(divergence, options.fit_range)
    reason = (
        f"The series is chaotic: small errors grow steadily, and its forecast error is only {test.ratio:.1%} of that "
        f"of linear noise with the same spectrum."
    )
    return _Verdict(reason, rate, test, chaotic=True)
