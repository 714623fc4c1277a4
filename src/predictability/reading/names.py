"""Column names that suggest a role, if the values agree.

They are compared without case, punctuation or a unit in brackets.
"""

import re

CALENDAR_PARTS = {
    name: part
    for part, names in {
        "year": "year yr yyyy jahr année annee año ano anno",
        "quarter": "quarter qtr",
        "month": "month mon mo monat mois mes",
        "week": "week wk isoweek woche",
        "day": "day doy dayofyear tag jour dia",
        "hour": "hour hr hh",
        "minute": "minute",
        "weekday": "weekday dayofweek wday",
    }.items()
    for name in names.split()
}
PART_RANGES = {"year": (0, 9999), "quarter": (1, 4), "month": (1, 12), "week": (0, 53), "weekday": (0, 7)}
PART_RANGES |= {"day": (0, 366), "hour": (0, 24), "minute": (0, 59)}
SHORT_PARTS = frozenset({"", "q", "m", "mm", "d", "dd", "h", "hh"})  # their place after the year tells which
DATE_NAMES = frozenset({"ds", "date", "datetime", "timestamp", "datum", "fecha", "yearmonth", "timeperiod"})
_CLOCK_NAMES = {"t", "time", "times", "zeit", "ts", "timems", "timesec", "epoch"}
_STEP_NAMES = {"step", "timestep", "period", "timeidx", "timeindex", "years", "months", "weeks", "days"}
TIME_NAMES = (
    DATE_NAMES | _CLOCK_NAMES | _STEP_NAMES | {name for name, part in CALENDAR_PARTS.items() if part != "weekday"}
)
COUNTER_NAMES = frozenset({"index", "idx", "row", "record", "rownames"})
SERIES_NAMES = frozenset({"uniqueid", "id", "series", "seriesid", "seriesname", "itemid"})
GROUP_NAMES = frozenset(
    {"site", "station", "plot", "species", "sku", "item", "store", "product", "sensor", "group", "name", "key"}
    | {"variable", "region", "country", "ticker", "symbol", "subject", "run", "replicate", "trial", "channel", "code"}
)
SALES_NAMES = re.compile(r"sales|sold|revenue|units|qty|quantity|orders|demand|amount|umsatz|ventas|ventes")
ACTUAL_NAMES = frozenset({"y", "actual", "actuals", "value", "observed"})
FORECAST_NAMES = frozenset({"forecast", "forecasts", "yhat", "prediction", "predicted", "fcst"})
OF_A_FORECAST = re.compile(r"(?i)forecast|yhat|predict|fcst")  # searched in the name
TIME_OF_DAY = re.compile(r"(?i)\d\d?:\d\d\b.*|(h|he|hh|hr|hour)[ _]?[0-4]?\d|\d\d? ?(h|[ap]m)")
# Searched in the name as written: store_id, id_store, StockCode.
ID_NAME = re.compile(r"(?i:[\W_](id|code|no|nr|nbr)$|^id[\W_])|[a-z](I[dD]|No|Code)$")
