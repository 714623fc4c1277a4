"""A diagnosis in plain words, for the terminal and the page alike."""

import math

from predictability.diagnosis import Diagnosis
from predictability.diagnosis.stationarity import UnitRootTests
from predictability.forecast.arima.polynomials import is_invertible, is_stationary
from predictability.forecast.arima.search import SMALLEST_ROOT
from predictability.report.page import number

_VERDICTS = {
    "adequate": "The checks find nothing that the model has missed.",
    "correlated": "Warning: the residuals are still correlated, so the model has missed linear structure and its "
    "intervals are not to be trusted. A season, a fixed cycle or a needless difference can do this. Try another order, "
    "or compare other models with `predictability assess`.",
    "missed_structure": "Warning: the residuals are uncorrelated, but their WPE shows structure that a linear model "
    "has missed: nonlinear dynamics, or a changing variance. Compare nonlinear models with `predictability assess`.",
    "deterministic": "The series follows a fixed rule, so there is no noise to check.",
    "unchecked": "Too few pairs of residuals are left to check the model.",
}


def p_value(p: float) -> str:
    return "no p-value" if math.isnan(p) else "p < 0.001" if p < 0.001 else f"p = {number(p, 2)}"


def precise(value: float, spread: float) -> str:
    """`value` to the second digit of `spread`, so that a large level does not hide what varies."""
    if math.isnan(value):
        return number(value)
    if 1e-8 < spread < 1e12 and abs(value) < 1e15:
        text = f"{value:z,.{max(1 - math.floor(math.log10(spread)), 0)}f}"
    else:
        text = f"{value:z.6g}"
    return text.replace("-", "\N{MINUS SIGN}")


def heading(diagnosis: Diagnosis) -> str:
    model = diagnosis.model
    text = model.name + " of the logarithm" * diagnosis.log
    if model.candidates:
        tried = len({(candidate.order, candidate.constant) for candidate in model.candidates})
        text += f", chosen from {tried} candidates"
    return text + (f"; AICc {model.aicc:.2f}" if math.isfinite(model.aicc) else "")


def verdict(diagnosis: Diagnosis) -> str:
    return _VERDICTS[diagnosis.verdict]


def reading(tests: UnitRootTests) -> str:
    if math.isnan(tests.kpss):
        return "constant"
    if tests.kpss_rejects_stationarity:
        return "the tests disagree" if tests.adf_rejects_unit_root else "not stationary"
    return "stationary" if tests.adf_rejects_unit_root else "neither test rejects"


def stationarity(diagnosis: Diagnosis) -> str:
    stages = ("as it stands", "after one difference", "after two differences")
    parts = [
        f"{stages[tests.d]}, {reading(tests)}"
        + f" (KPSS {number(tests.kpss, 2)}, ADF {p_value(tests.adf_p_value)})" * (not math.isnan(tests.kpss))
        for tests in diagnosis.stationarity
    ]
    return "; ".join(parts) + "."


def log_offer(diagnosis: Diagnosis) -> str:
    """Empty unless a log transform is called for and was not made."""
    if diagnosis.log or not diagnosis.spread.suggests_log:
        return ""
    return f"The spread grows with the level, as its power {number(diagnosis.spread.power, 2)}. Try --log."


def suggestion(diagnosis: Diagnosis) -> str:
    if diagnosis.identification is None:
        return "there are no varying differences to correlate."
    p, d, q = diagnosis.identification.p, diagnosis.order[1], diagnosis.identification.q
    if p is None and q is None:
        return "both the ACF and the PACF tail off, which suggests AR and MA terms together, or a cycle."
    if p == 0 or q == 0:
        return f"the correlations are those of white noise, which suggests ARIMA(0,{d},0)."
    acf, pacf = ("tails off" if lag is None else f"cuts off after lag {lag}" for lag in (q, p))
    orders = [f"ARIMA({p},{d},0)"] * (p is not None) + [f"ARIMA(0,{d},{q})"] * (q is not None)
    return f"the ACF {acf} and the PACF {pacf}, which suggests {' or '.join(orders)}."


def root_warning(diagnosis: Diagnosis) -> str:
    """Empty unless a given order has a root that the search would have rejected."""
    if not is_stationary(diagnosis.model.ar, SMALLEST_ROOT):
        advice = "An AR root is near the unit circle: the series may need a further difference, or hold a fixed cycle."
    elif not is_invertible(diagnosis.model.ma, SMALLEST_ROOT):
        advice = "An MA root is near the unit circle: the series may have been differenced once too often."
    else:
        return ""
    return f"{advice} Standard errors are unreliable there."


def residual_tests(diagnosis: Diagnosis) -> str:
    if diagnosis.checks is None:
        return "they do not vary."
    test, entropy = diagnosis.checks.ljung_box, diagnosis.checks.entropy
    text = f"Ljung-Box {number(test.statistic)} over {test.lag} lags with {max(test.df, 0)} degrees of freedom, "
    text += p_value(test.p_value)
    if entropy:
        text += f"; WPE {entropy.wpe:.3f} at word length {entropy.word_length}, and {entropy.wpe_noise:.3f} if shuffled"
    return text + "."


def forecast_rows(diagnosis: Diagnosis) -> list[tuple[str, ...]]:
    """The step, the forecast and its two limits."""
    forecast = diagnosis.forecast
    spread = float(forecast.high[0] - forecast.low[0]) / 10
    rows = enumerate(zip(forecast.value, forecast.low, forecast.high, strict=True), 1)
    return [(str(step), *(precise(value, spread) for value in row)) for step, row in rows]


def summary(diagnosis: Diagnosis) -> list[str]:
    """The lines that follow the heading in a terminal."""
    coefficients = [
        f"{row.name} {precise(row.estimate, row.standard_error)} (s.e. {number(row.standard_error, 2)})"
        for row in diagnosis.coefficients
    ]
    rows = forecast_rows(diagnosis)
    ahead = ["{1} ({2} to {3}) at step {0}".format(*row) for row in dict.fromkeys([rows[0], rows[-1]])]
    lines = [
        verdict(diagnosis),
        log_offer(diagnosis),
        f"Stationarity: {stationarity(diagnosis)}",
        f"Identification: {suggestion(diagnosis)}",
        f"Coefficients: {', '.join(coefficients) or 'none'}.",
        root_warning(diagnosis),
        f"Residuals: {residual_tests(diagnosis)}",
        f"Forecast with {100 * diagnosis.forecast.level:g}% intervals: {'; '.join(ahead)}.",
    ]
    return [line.replace("\N{MINUS SIGN}", "-").replace("\N{EN DASH}", "n/a") for line in lines if line]
