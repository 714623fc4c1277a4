"""What the classical method finds, and where it stops. Each run has a random stream of its own."""

from collections.abc import Iterator
from dataclasses import astuple

import pandas as pd

from predictability.diagnosis.checking import LEVEL, LJUNG_BOX_LAG
from predictability.study.sections.common.claims import Claim, Null, Rival, shown_in
from predictability.study.sections.common.section import Section
from predictability.study.sections.common.statistics import bootstrap, mean
from predictability.study.tables import Study


def _rows(study: Study) -> pd.DataFrame:
    return study.tables.get("box_jenkins_order_runs", pd.DataFrame())


def _differencing(orders: pd.DataFrame) -> Iterator[Claim]:
    yield Claim(
        "differencing_found",
        "The search finds how often white noise was summed",
        "share of realisations with the true d",
        orders,
        mean(orders.d == orders.true_d),
        Null("a guess", 1 / 3),
        above=0.75,
    )
    walks = orders[orders.true_d > 0]
    yield Claim(
        "summing_lowers_wpe",
        "Summing white noise lowers its WPE, although it adds no information",
        "mean WPE of random walks and their sums",
        walks,
        mean(walks.wpe),
        Rival("after differencing", mean(walks.wpe_differenced), less_is_better=True),
    )


def _parsimony(runs: pd.DataFrame) -> Claim:
    errors = runs[runs.parameters == 2].pivot(index="run", columns="model", values="relative_error").reset_index()
    return Claim(
        "arma_parsimony",
        "With two coefficients, ARMA forecasts an ARMA process better than AR or MA alone",
        "test error of ARMA(1,1) over that of the true coefficients",
        errors,
        mean(errors.arima),
        Rival("the better of AR(2) and MA(2)", mean(errors[["ar", "ma"]].min(axis=1)), less_is_better=True),
    )


def _logistic(runs: pd.DataFrame) -> Iterator[Claim]:
    logistic = runs[runs.signal == "logistic"]
    yield Claim(
        "logistic_passes_ljung_box",
        "The logistic map at r = 4 passes the Ljung-Box test, as white noise does",
        f"share of realisations that pass at {LEVEL:.0%}, over {LJUNG_BOX_LAG} lags",
        logistic,
        mean(logistic.ljung_box_p >= LEVEL),
        Null("white noise", 1 - LEVEL),
        above=0.75,
    )
    yield Claim(
        "logistic_low_wpe",
        "WPE tells the logistic map from white noise",
        "its mean WPE",
        runs,
        mean(runs.wpe, where=runs.signal == "logistic"),
        Rival("white noise", mean(runs.wpe, where=runs.signal == "white_noise"), less_is_better=True),
        below=0.9,
    )
    yield Claim(
        "logistic_lma_near_zero",
        "The method of analogues forecasts the logistic map almost without error",
        "MASE of LMA over that of ARIMA",
        logistic,
        mean(logistic.mase_lma / logistic.mase_arima),
        Null("equal errors", 1.0),
        below=0.05,
    )


def _claims(orders: pd.DataFrame, study: Study) -> Iterator[Claim]:
    parsimony, logistic = "box_jenkins_parsimony", "box_jenkins_logistic"
    yield from shown_in("box_jenkins_differencing", "box_jenkins_orders", *_differencing(orders))
    yield from shown_in(parsimony, parsimony, _parsimony(study.tables[f"{parsimony}_runs"]))
    yield from shown_in(logistic, logistic, *_logistic(study.tables[f"{logistic}_runs"]))


def _order_summary(orders: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for (signal, length, word_length), runs in orders.groupby(["signal", "length", "word_length"], sort=False):
        found = runs.value_counts(["p", "d", "q"])
        rows.append(
            {
                "signal": signal,
                "realisations": len(runs),
                "length": length,
                "word_length": word_length,
                "wpe": runs.wpe.mean(),
                "wpe_differenced": runs.wpe_differenced.mean(),
                "share_true_d": (runs.d == runs.true_d).mean(),
                "commonest_order": "({},{},{})".format(*found.idxmax()),
                "share_commonest": found.max() / len(runs),
            }
        )
    return pd.DataFrame(rows)


def _means(table: pd.DataFrame, keys: list[str], column: str) -> pd.DataFrame:
    groups = table.groupby(keys, sort=False)
    rows = [(*key, *astuple(bootstrap(mean(runs[column]), runs.run))) for key, runs in groups]
    return pd.DataFrame(rows, columns=[*keys, column, "low", "high", "n", "units"])


def _tables(orders: pd.DataFrame, study: Study) -> dict[str, pd.DataFrame]:
    equivalences, parsimony, hidden = (
        study.tables[f"box_jenkins_{name}_runs"] for name in ("equivalence", "parsimony", "logistic")
    )
    hidden = hidden.assign(share_passing=hidden.ljung_box_p >= LEVEL).drop(columns=["run", "ljung_box_p"])
    return {
        "box_jenkins_orders": _order_summary(orders),
        "box_jenkins_equivalences": _means(equivalences, ["parameter", "true"], "estimate"),
        "box_jenkins_parsimony": _means(parsimony, ["phi", "theta", "model", "parameters"], "relative_error"),
        "box_jenkins_logistic": hidden.groupby(["signal", "lag"], sort=False, as_index=False).mean(),
    }


SECTION = Section("box_jenkins", "Box-Jenkins", _rows, "run", _claims, _tables)
