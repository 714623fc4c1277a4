"""The page of a Box-Jenkins diagnosis."""

from predictability.diagnosis import Diagnosis
from predictability.diagnosis.stationarity import ADF_LONGEST
from predictability.forecast.arima.differencing import KPSS_CRITICAL
from predictability.numerics.arrays import observed
from predictability.report import diagnosis_words
from predictability.report.chart_data import plain
from predictability.report.diagnosis_charts import diagnosis_charts
from predictability.report.formats import precise
from predictability.report.page import render_page
from predictability.runtime.writing import visible


def diagnosis_page(diagnosis: Diagnosis, name: str = "the series") -> str:
    """One self-contained HTML page."""
    return render_page(
        "diagnosis.html",
        name=visible(name),
        diagnosis=diagnosis,
        count=len(observed(diagnosis.series)),
        positive=observed(diagnosis.series).min() > 0,
        figures=plain(diagnosis_charts(diagnosis)),
        words=diagnosis_words,
        precise=precise,
        kpss_critical=KPSS_CRITICAL,
        adf_longest=ADF_LONGEST,
    )
