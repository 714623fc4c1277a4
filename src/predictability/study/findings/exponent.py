"""WPE against the maximum Lyapunov exponent: why a first look finds no relation, and what the relation is."""

import numpy as np
import pandas as pd

from predictability.study.findings import Findings, by_system
from predictability.study.statistics import bootstrap, difference, mean, median, spearman
from predictability.study.verdicts import Estimate

DETERMINISTIC = ["periodic", "map", "flow"]


def _with_wpe(rows: pd.DataFrame, column: str) -> Estimate:
    rows = rows.dropna(subset=column)
    return by_system(spearman(rows.wpe, rows[column]), rows)


def _along_sweeps(clean: pd.DataFrame, found: Findings) -> pd.DataFrame:
    """A claim for each noise-free sweep of a map or flow. Within one sweep, its points are resampled."""
    sweeps = []
    for (experiment, signal), rows in clean[clean.swept != ""].groupby(["experiment", "signal"], sort=False):
        rows = rows.dropna(subset="lyapunov_exact")
        axes = rows.swept.iloc[0].split() if len(rows) else []
        if len(rows) < 5 or {"noise", "length", "realisations"} & set(axes) or rows.source.duplicated().any():
            continue
        estimate = bootstrap(spearman(rows.wpe, rows.lyapunov_exact), rows.groupby(axes, dropna=False).ngroup())
        system = rows.system.iloc[0]
        found.claim(
            f"wpe_follows_exponent_{experiment}_{signal}",
            f"WPE rises with the exponent along {' and '.join(axes)} of {system}",
            "Spearman correlation of WPE and the exact exponent per sample",
            estimate,
            above=0,
        )
        sweeps.append(
            {"experiment": experiment, "signal": signal, "system": system, "axis": " ".join(axes), **vars(estimate)}
        )
    table = pd.DataFrame(sweeps, columns=["experiment", "signal", "system", "axis", *vars(Estimate())]).dropna(
        subset="value"
    )
    found.table("exponent_sweeps", table)
    return table


def _puzzle(clean: pd.DataFrame, found: Findings) -> None:
    """Start as a reader would, and remove one cause at a time."""
    handful = clean[clean.swept == ""].drop_duplicates(["experiment", "signal"])
    found.table("handful", handful[["series", "signal", "family", "wpe", "lyapunov_nolds"]].dropna())
    deterministic = clean[clean.family.isin(DETERMINISTIC)]
    step = deterministic.get("sampling_step", pd.Series(1.0, deterministic.index)).astype(float).fillna(1.0)
    deterministic = deterministic.assign(per_time=deterministic.lyapunov_exact / step)
    within = _along_sweeps(deterministic, found)
    within = within[within.axis != "sampling_step"]
    steps = {
        "handful": ("one run of each unswept signal, nolds' defaults", _with_wpe(handful, "lyapunov_nolds")),
        "all": ("every series without observation noise, nolds' defaults", _with_wpe(clean, "lyapunov_nolds")),
        "deterministic": ("only deterministic series, nolds' defaults", _with_wpe(deterministic, "lyapunov_nolds")),
        "exact": ("exact exponents, per unit of time as they are published", _with_wpe(deterministic, "per_time")),
        "per_sample": ("exact exponents, per sample", _with_wpe(deterministic, "lyapunov_exact")),
        "within": ("one system at a time (median over sweeps)", by_system(median(within.value), within)),
    }
    rows = [{"step": name, "label": label, **vars(estimate)} for name, (label, estimate) in steps.items()]
    found.table("puzzle", [row for row in rows if pd.notna(row["value"])])
    for name, (label, estimate) in steps.items():
        found.claim(
            f"puzzle_{name}", f"WPE rises with the exponent: {label}", "Spearman correlation", estimate, above=0
        )
    found.claim(
        "wpe_follows_estimate",
        "WPE rises with our estimate of the exponent, over deterministic series",
        "Spearman correlation",
        _with_wpe(deterministic, "lyapunov_estimate"),
        above=0,
    )
    cycles = deterministic[deterministic.structure_true == "periodic"]
    found.claim(
        "cycles_have_entropy",
        "A cycle has no positive exponent, yet at a finite word length its WPE is well above 0",
        "median WPE of periodic and quasi-periodic series",
        by_system(median(cycles.wpe), cycles),
        above=0.1,
    )


def _estimators(series: pd.DataFrame, found: Findings) -> None:
    chaotic = series[(series.structure_true == "chaotic") & (series.noise == 0)]
    driven = series[series.family == "stochastic"]
    errors = {}
    for name, column, who in (
        ("ours", "lyapunov_estimate", "Our estimate"),
        ("nolds", "lyapunov_nolds", "nolds' default"),
    ):
        errors[name] = (chaotic[column] / chaotic.lyapunov_exact - 1).abs().fillna(1.0)  # no answer is a miss of 100%
        found.claim(
            f"{name}_is_accurate",
            f"{who} is within 10% of the exact exponent on clean chaotic series",
            "median relative error",
            by_system(median(errors[name]), chaotic),
            below=0.1,
        )
        found.claim(
            f"{name}_refuses_noise",
            f"{who} gives no positive exponent to a process driven by noise",
            "share of such series that get one",
            by_system(mean(driven[column] > 0), driven),
            below=0.05,
        )
    by_kind = (
        chaotic.assign(**errors)
        .groupby("system")
        .agg(count=("ours", "size"), ours=("ours", "median"), nolds=("nolds", "median"))
    )
    found.table("estimator_errors", by_kind.reset_index())


def _noise(fit: pd.DataFrame, found: Findings) -> None:
    ladders = fit[(fit.swept == "noise") & fit.family.isin(["map", "flow"]) & (fit.lyapunov_exact > 0)]
    rise = ladders.wpe - ladders.groupby(["experiment", "signal"]).wpe.transform("min")
    found.claim(
        "noise_raises_wpe",
        "Observation noise raises the WPE of a chaotic series, whose exponent it does not change",
        "Spearman correlation of the noise level and the rise in WPE above that of the cleanest run",
        by_system(spearman(ladders.noise, rise), ladders),
        above=0,
    )
    judged = ladders[ladders.chaotic.fillna(False)]
    found.table("noise_limits", judged.groupby("system").noise.max().reset_index())


def entropy_growth(series: pd.DataFrame, scan: pd.DataFrame, found: Findings) -> None:
    """Bandt, Keller and Pompe (2002): unweighted entropy grows with word length at the Kolmogorov-Sinai rate."""
    chaotic = series[(series.structure_true == "chaotic") & (series.noise == 0)].drop_duplicates("source")
    longest = scan[(scan.length == scan.length.max()) & (scan.delay == 1)]
    pe = longest.pivot(index="series", columns="word_length", values="pe").reindex(chaotic.source).dropna()
    chaotic = chaotic.set_index("source").loc[pe.index]
    nats = pe * [np.log(np.arange(1, length + 1)).sum() for length in pe.columns]
    lengths = [length for length in pe.columns if length - 1 in pe.columns]
    if not lengths or not len(pe):
        return
    ratios = {length: (nats[length] - nats[length - 1]) / chaotic.lyapunov_exact for length in lengths}
    rows = pd.concat(
        pd.DataFrame(
            {
                "system": chaotic.system,
                "word_length": length,
                "increment": ratios[length],
                "per_symbol": nats[length] / (length - 1) / chaotic.lyapunov_exact,
            }
        )
        for length in lengths
    )
    found.table("entropy_growth", rows.groupby(["system", "word_length"]).median().reset_index())
    last = max(lengths)
    for family in ("map", "flow"):
        kind = chaotic.family == family
        found.claim(
            f"growth_reaches_exponent_{family}s",
            f"For chaotic {family}s, entropy's growth at word length {last} is within 25% of the exponent",
            f"median of H({last}) - H({last - 1}) over the exact exponent, resampling series as systems are few",
            bootstrap(median(ratios[last][kind]), np.arange(kind.sum())),
            above=0.75,
            below=1.25,
        )
    found.claim(
        "growth_beats_wpe",
        "The growth of permutation entropy ranks chaotic series by exponent better than WPE does",
        f"Spearman correlation of the exponent with H({last}) - H({last - 1}), less that with WPE",
        by_system(
            difference(
                spearman(nats[last] - nats[last - 1], chaotic.lyapunov_exact),
                spearman(chaotic.wpe, chaotic.lyapunov_exact),
            ),
            chaotic,
        ),
        above=0,
    )


def exponent(series: pd.DataFrame, found: Findings) -> None:
    measured = series[series.main_word & ~series.too_short & series.wpe.notna()]
    if measured.lyapunov_exact.notna().any():
        _puzzle(measured[(measured.noise == 0) & (measured.family != "real")], found)
        _noise(measured, found)
    if series.lyapunov_exact.notna().any():
        _estimators(series.drop_duplicates("source"), found)
