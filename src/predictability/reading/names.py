"""Column names that tell a role. They are compared without case, punctuation or a unit in brackets."""

import re

CALENDAR_PARTS = {
    name: part
    for part, names in {
        "year": "year yr yyyy jahr année annee año ano anno",
        "quarter": "quarter qtr",
        "month": "month mon mo monat mois mes",
        "week": "week wk isoweek woche",
        "day": "day doy dayofyear tag jour dia",
        "hour": "hour hr",
        "minute": "minute",
    }.items()
    for name in names.split()
}
DATE_NAMES = frozenset({"ds", "date", "datetime", "timestamp", "datum", "fecha", "yearmonth"})
TIME_NAMES = frozenset(
    {*DATE_NAMES, *CALENDAR_PARTS, "t", "time", "times", "zeit", "ts", "step", "timestep", "period", "timeidx"}
    | {"timeindex", "timems", "timesec", "years", "months", "weeks", "days", "epoch"}
)
# Columns of whole numbers with these names count or sort rows. They are not measurements.
BOOKKEEPING_NAMES = frozenset({*CALENDAR_PARTS, "index", "idx", "row", "record", "rownames", "weekday", "dayofweek"})
SERIES_NAMES = frozenset({"uniqueid", "id", "series", "seriesid", "seriesname", "itemid"})
GROUP_NAMES = frozenset(
    {"site", "station", "plot", "species", "sku", "item", "store", "product", "sensor", "group", "name", "key"}
    | {"variable", "region", "country", "ticker", "symbol", "subject", "run", "replicate", "trial", "channel", "code"}
)
ACTUAL_NAMES = frozenset({"y", "actual", "actuals", "value", "observed"})
FORECAST_NAMES = frozenset({"forecast", "forecasts", "yhat", "prediction", "predicted", "fcst"})


def names_an_id(name: str, key: str) -> bool:
    return key in SERIES_NAMES or bool(re.search(r"(?i:[\W_](id|code|no|nr|nbr)$|^id[\W_])|[a-z]I[dD]$", name))
