"""A diagnosis in plain words, for the terminal and the page alike."""

import math

from predictability.diagnosis import Diagnosis
from predictability.diagnosis.outliers import MOST_OUTLIERS, Outlier
from predictability.diagnosis.seasonal import SeasonalModel
from predictability.diagnosis.stationarity import UnitRootTests
from predictability.forecast.arima.polynomials import is_invertible, is_stationary
from predictability.forecast.arima.search import SMALLEST_ROOT
from predictability.reading.table import counted
from predictability.report.formats import listed, precise, time_labels
from predictability.report.outlook import Step, first_and_last, forecast_steps, seasons
from predictability.report.page import number

_SMALLEST_SEASONAL_ROOT = 1.02  # a seasonal fit goes no nearer than 1.01
_MOST_NAMED = 3  # outliers
_VERDICTS = {
    "adequate": "The checks find nothing that the model has missed.",
    "correlated": "Warning: the residuals are still correlated, so the model has missed linear structure and its "
    "intervals are not to be trusted. A season left out, a fixed cycle or a needless difference can do this. "
    "Try another order, "
    "or compare other models with `predictability assess`.",
    "outliers": "Warning: the model cannot explain some values. They can hide structure from the fit and its checks, "
    "and they distort its intervals. Correct or blank any that is an error, and diagnose again.",
    "missed_structure": "Warning: the residuals are uncorrelated, but their WPE shows structure that a linear model "
    "has missed: nonlinear dynamics, or a changing variance. Compare nonlinear models with `predictability assess`.",
    "deterministic": "The series follows a fixed rule, so there is no noise to check.",
    "unchecked": "Too few pairs of residuals are left to check the model.",
}


def p_value(p: float) -> str:
    return "no p-value" if math.isnan(p) else "p < 0.001" if p < 0.001 else f"p = {number(p, 2)}"


def heading(diagnosis: Diagnosis) -> str:
    model = diagnosis.model
    text = model.name + " of the logarithm" * diagnosis.log
    if model.candidates:
        tried = len({candidate.name for candidate in model.candidates})
        text += f", chosen from {tried} candidates"
    return text + (f"; AICc {model.aicc:.2f}" if math.isfinite(model.aicc) else "")


def verdict(diagnosis: Diagnosis) -> str:
    return _VERDICTS[diagnosis.verdict]


def season(diagnosis: Diagnosis) -> str:
    """Empty if there is none."""
    left_out = [period for period in diagnosis.seasons if period != diagnosis.period]
    if diagnosis.period > 1:
        text = f"Season: the model has {seasons(diagnosis.times, [diagnosis.period])}"
        return f"{text}, and leaves out {seasons(diagnosis.times, left_out)}." if left_out else f"{text}."
    if not left_out:
        return ""
    text = f"Season: the series has {seasons(diagnosis.times, left_out)}, which this model leaves out."
    if diagnosis.model.candidates:
        return f"{text} `predictability predict` can use a season that is too long for it."
    return f"{text} Add `--period {left_out[0]}` to fit one."


def outlier_name(diagnosis: Diagnosis, outlier: Outlier) -> str:
    [time] = time_labels(diagnosis.times, outlier.position)
    what = "a spike of" if outlier.kind == "spike" else "a jump to"
    return f"{what} {diagnosis.series[outlier.position]:,.7g} at {time if diagnosis.times else f'value {time}'}"


def outliers(diagnosis: Diagnosis) -> str:
    """Empty if there are none."""
    count = len(diagnosis.outliers)
    named = listed([outlier_name(diagnosis, outlier) for outlier in diagnosis.outliers[:_MOST_NAMED]])
    if not count:
        return ""
    text = f"Outlier{'s' if count > 1 else ''}: {named}."
    if count > _MOST_NAMED:
        text = f"Outliers: {count}{' or more' if count == MOST_OUTLIERS else ''}, of which the largest are {named}."
    if (other := diagnosis.without_spikes) and other.name != diagnosis.model.name:
        text += f" With spikes left out, the search chooses {other.name}."
    return text


def stage(tests: UnitRootTests) -> str:
    """What was done to the series before these tests."""
    if tests.seasonal_d:
        return "after a seasonal difference" + ("", " and one more", " and two more")[tests.d]
    return ("as it stands", "after one difference", "after two differences")[tests.d]


def reading(tests: UnitRootTests) -> str:
    if math.isnan(tests.kpss):
        return "constant"
    if tests.kpss_rejects_stationarity:
        return "the tests disagree" if tests.adf_rejects_unit_root else "not stationary"
    return "stationary" if tests.adf_rejects_unit_root else "neither test rejects"


def stationarity(diagnosis: Diagnosis) -> str:
    parts = [
        f"{stage(tests)}, {reading(tests)}"
        + f" (KPSS {number(tests.kpss, 2)}, ADF {p_value(tests.adf_p_value)})" * (not math.isnan(tests.kpss))
        for tests in diagnosis.stationarity
    ]
    return "; ".join(parts) + "."


def log_offer(diagnosis: Diagnosis) -> str:
    """Empty unless a log transform is called for and was not made."""
    if diagnosis.log or not diagnosis.spread.suggests_log:
        return ""
    return f"The spread grows with the level, as its power {number(diagnosis.spread.power, 2)}. Try --log."


def _seasonal_suggestion(diagnosis: Diagnosis) -> str:
    assert diagnosis.identification is not None
    p, d, q = diagnosis.identification.seasonal_p, diagnosis.seasonal_order[1], diagnosis.identification.seasonal_q
    orders, fitted = _orders(p, d, q), "({},{},{})".format(*diagnosis.seasonal_order)
    text = f"The season's lags suggest seasonal orders {' or '.join(orders)}."
    if not orders:
        text = "At the season's lags, correlation remains and does not cut off clearly."
    if diagnosis.model.candidates and fitted not in orders:
        text += f" By AICc, which judges the whole model, the search keeps {fitted}."
    return text


def _orders(p: int | None, d: int, q: int | None) -> list[str]:
    """No terms are suggested only if neither the ACF nor the PACF stands out."""
    return [f"(0,{d},0)"] if p == q == 0 else [f"({p},{d},0)"] * bool(p) + [f"(0,{d},{q})"] * bool(q)


def suggestion(diagnosis: Diagnosis) -> str:
    if diagnosis.period == 1 or diagnosis.identification is None:
        return _plain_suggestion(diagnosis)
    return f"at short lags, {_plain_suggestion(diagnosis)} {_seasonal_suggestion(diagnosis)}"


def _plain_suggestion(diagnosis: Diagnosis) -> str:
    if diagnosis.identification is None:
        return "there are no varying differences to correlate."
    p, d, q = diagnosis.identification.p, diagnosis.order[1], diagnosis.identification.q
    if p is None and q is None:
        return "both the ACF and the PACF tail off, which suggests AR and MA terms together, or a cycle."
    if p == q == 0:
        return f"the correlations are those of white noise, which suggests ARIMA(0,{d},0)."
    acf, pacf = ({None: "tails off", 0: "does not stand out"}.get(lag, f"cuts off after lag {lag}") for lag in (q, p))
    orders = " or ".join(f"ARIMA{order}" for order in _orders(p, d, q))
    return f"the ACF {acf} and the PACF {pacf}, which suggests {orders or 'no clear order'}."


def meaning(name: str) -> str:
    """Of a coefficient such as `sar1`."""
    term, lag = name.rstrip("0123456789"), int(name[-1]) if name[-1].isdigit() else 0
    if not lag:
        return {"mean": "the level", "drift": "the rise in each step"}[term]
    what, unit = "value" if term.endswith("ar") else "error", "season" if term.startswith("s") else "step"
    return f"weight of the {what} {counted(lag, unit)} back"


def root_warning(diagnosis: Diagnosis) -> str:
    """Empty unless a root is so near the unit circle that the search without seasons would have rejected it."""
    model = diagnosis.model
    if not is_stationary(model.ar, SMALLEST_ROOT):
        advice = "An AR root is near the unit circle: the series may need a further difference, or hold a fixed cycle."
    elif not is_invertible(model.ma, SMALLEST_ROOT):
        advice = "An MA root is near the unit circle: the series may have been differenced once too often."
    elif isinstance(model, SeasonalModel) and not is_stationary(model.seasonal_ar, _SMALLEST_SEASONAL_ROOT):
        advice = "A seasonal AR root is near the unit circle: the series may need a seasonal difference."
    elif isinstance(model, SeasonalModel) and not is_invertible(model.seasonal_ma, SMALLEST_ROOT):
        advice = "A seasonal MA root is near the unit circle: the season hardly changes from one cycle to the next."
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


def forecast_rows(diagnosis: Diagnosis) -> list[Step]:
    ahead = diagnosis.forecast
    return forecast_steps(diagnosis.times, len(diagnosis.series), ahead.value, ahead.low, ahead.high)


def forecast(diagnosis: Diagnosis) -> str:
    return first_and_last(forecast_rows(diagnosis), diagnosis.forecast.level)


def summary(diagnosis: Diagnosis) -> list[str]:
    """The lines that follow the heading in a terminal."""
    coefficients = [
        f"{row.name} {precise(row.estimate, row.standard_error)} (s.e. {number(row.standard_error, 2)})"
        for row in diagnosis.coefficients
    ]
    seasonal = [f"{row.name} is the {meaning(row.name)}" for row in diagnosis.coefficients if row.name.startswith("s")]
    lines = [
        verdict(diagnosis),
        outliers(diagnosis),
        season(diagnosis),
        log_offer(diagnosis),
        f"Stationarity: {stationarity(diagnosis)}",
        f"Identification: {suggestion(diagnosis)}",
        f"Coefficients: {', '.join(coefficients) or 'none'}." + f" {listed(seasonal)}." * bool(seasonal),
        root_warning(diagnosis),
        f"Residuals: {residual_tests(diagnosis)}",
        forecast(diagnosis),
    ]
    return [line.replace("\N{MINUS SIGN}", "-").replace("\N{EN DASH}", "n/a") for line in lines if line]
