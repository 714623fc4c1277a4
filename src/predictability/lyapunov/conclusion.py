"""Whether a series is regular, chaotic or neither. Chaos has to pass every test, and the cheap ones come first."""

from dataclasses import dataclass, field, replace

import numpy as np

from predictability.lyapunov.determinism import SurrogateTest, compare_with_surrogates
from predictability.lyapunov.divergence import Divergence
from predictability.lyapunov.fitted_map import FittedMap
from predictability.lyapunov.rate import Rate, rate_from_maps
from predictability.lyapunov.states import Embedding
from predictability.lyapunov.window import MIN_STATES
from predictability.numerics.arrays import FloatArray
from predictability.numerics.resolution import rounding_step
from predictability.numerics.summaries import location_and_scale

# Long-range forecast errors: that of a cycle which leaves no room for chaos, and that of one with a little noise.
EXACT, REGULAR = 1e-4, 0.25
# Nats that neighbours must part between one window and four. Diffusion gives at most log(4) / 2 = 0.69.
_PARTING = 0.75
_LAPSE = 0.8  # a stretch with this share of the surrogates' error is no better than noise
_FILLED = 0.6  # strong chaos has less room than that left after one window, and must fill this share of it
_COARSE = 0.1  # standard deviations; rounding to this step adds 3% of noise


@dataclass(frozen=True)
class Conclusion:
    reason: str
    rate: Rate = field(default_factory=Rate)
    surrogates: SurrogateTest | None = None
    chaotic: bool = False
    regular: bool = False
    fitted_map: FittedMap | None = None


CONSTANT = Conclusion("The series is constant, so nothing in it diverges.", Rate(0.0, 0.0), regular=True)
NOISE = Conclusion("Similar states of the series have unlike futures, as in noise, so it has no exponent.")
NO_RETURN = Conclusion("The series does not come back to its earlier states, so it has no exponent.")
TOO_FEW_STATES = Conclusion("The series has too many gaps, or too few distinct states, to tell if it is deterministic.")
NO_MAP = Conclusion("No nonlinear map predicts the series clearly better than a linear model, so it has no exponent.")
TRANSIENT = Conclusion("The series is an oscillation that dies away or builds up, so it has no settled exponent.")
MIXED = Conclusion("Part of the series is deterministic and part is not, so it has no one exponent; split it.")


def regular(lag: int, error: float, surrogates: SurrogateTest | None = None) -> Conclusion:
    """The interval is the rate at which an error would grow e-fold across the lag of the long-range forecast."""
    reason = f"The series is periodic or quasi-periodic: it can be forecast {lag:,} steps ahead"
    reason += (
        "." if error <= EXACT else f" to within {max(error, 0.001):.1%} of its spread, and the rest shows no chaos."
    )
    return Conclusion(reason, Rate(0.0, 1 / lag), surrogates, regular=True)


def from_map(fitted: FittedMap, surrogates: SurrogateTest | None) -> Conclusion:
    evidence = f"a nonlinear map forecasts its {fitted.noun} with {fitted.error_ratio:.2g} of a linear model's error"
    if fitted.chaotic and fitted.exponent > fitted.half_width:
        reason = f"The series is chaotic: {evidence}, and small errors grow under that map."
    elif fitted.chaotic:
        reason = f"The series is probably chaotic: {evidence}, and small errors seem to grow under that map."
    elif fitted.exponent < -fitted.half_width:
        reason = f"The series is not chaotic: {evidence}, and small errors die away under that map."
    elif fitted.driven and fitted.exponent > fitted.half_width:
        reason = f"Shocks drive the series, so it does not count as chaotic, but {evidence} and amplifies them."
    else:
        reason = f"The series shows no clear chaos, though {evidence}; the exponent is that map's."
    return Conclusion(reason, Rate(fitted.exponent, fitted.half_width), surrogates, fitted.chaotic, fitted_map=fitted)


def with_resolution(conclusion: Conclusion, x: FloatArray) -> Conclusion:
    """Name coarse rounding, which may be why little was found."""
    step, spread = rounding_step(x), location_and_scale(x)[1]
    if conclusion.regular or step <= _COARSE * spread:
        return conclusion
    note = f"Its resolution is coarse: it moves in steps of {step:.3g}, or {step / spread:.2g} standard deviations."
    return replace(conclusion, reason=f"{conclusion.reason} {note}")


def look_for_chaos(
    z: FloatArray, divergence: Divergence, embeddings: list[Embedding], noise: float, rng: np.random.Generator
) -> Conclusion:
    """Test the states behind `divergence`, and if they pass, measure the exponent at each of `embeddings`."""
    if len(divergence.states.times) < MIN_STATES or np.isnan(divergence.parting):
        return TOO_FEW_STATES
    if not divergence.revisits:
        return NO_RETURN
    if divergence.parting < min(_PARTING, _FILLED * divergence.room):
        return Conclusion("Neighbouring states do not keep parting as they would in chaos, so there is no exponent.")
    test = compare_with_surrogates(divergence.states, rng)
    if not test.ratio <= test.margin:
        reason = (
            f"The series is not clearly more predictable than linear noise, so it has no exponent: its forecast error "
            f"is {test.ratio:.2f} times that of its surrogates, and determinism needs {test.margin} or less."
        )
        return Conclusion(reason, surrogates=test)
    if test.jumps:
        reason = (
            "The series makes jumps that its past does not foretell, as in a switch of regime, so it has no exponent."
        )
        return Conclusion(reason, surrogates=test)
    rate = rate_from_maps(z, embeddings, noise, test.ratio)
    # The tests saw only one stretch of a long series, but the exponent comes from all of it.
    untested = len(z) > (len(divergence.states.values) + 1) * divergence.states.embedding.thinning
    if untested and rate.worst_error > max(_LAPSE * test.surrogate_errors.min(), 3 * test.error):
        return replace(MIXED, surrogates=test)
    if not rate.value > rate.half_width:
        reason = "The series is predictable, but the growth of small errors is too uncertain to give an exponent."
        return Conclusion(reason, surrogates=test)
    reason = (
        f"The series is chaotic: small errors grow steadily, and its forecast error is only {test.ratio:.2g} times "
        f"that of linear noise with the same spectrum."
    )
    return Conclusion(reason, rate, test, chaotic=True)
