import math

import numpy as np
import pandas as pd
import pytest
from small_tables import claims_of, column_of, study_of, systems

from predictability.study.sections.exponent import SECTION
from predictability.study.sections.exponent.leads import growth_rate

RISING = np.array([0.1, 0.2, 0.3, 0.4, 0.5])
SWAPPED = RISING[[1, 0, 2, 3, 4]]  # its rank correlation with RISING is 0.9


def correlation(squares, count):
    """Spearman's, from the sum of squared differences of rank."""
    return 1 - 6 * squares / (count**3 - count)


def test_the_steps_of_the_puzzle():
    flows = {"system": systems("f"), "family": "flow", "wpe": RISING, "sampling_step": 0.001}
    flows |= {"lyapunov_exact": SWAPPED / 10, "lyapunov_nolds": RISING[::-1]}
    maps = {"system": systems("m"), "wpe": 0.5 + RISING, "lyapunov_exact": RISING, "lyapunov_nolds": 1 + RISING}
    noise = {"system": ["n"], "family": "stochastic", "wpe": 0.01, "lyapunov_nolds": 0.0}
    swept = {"system": ["w"], "family": "stochastic", "swept": "phi", "wpe": 0.001, "lyapunov_nolds": -1.0}
    left_out = {"system": list("xyz"), "noise": [0.1, 0, 0], "too_short": [False, True, False], "wpe": 0.99}
    left_out |= {"family": ["map", "map", "data"], "lyapunov_exact": -1.0, "lyapunov_nolds": -9.0}
    study = study_of(flows, maps, noise, swept, left_out)
    found, ten = claims_of(SECTION, study), (10, "10 system")
    exact, per_time, nolds = correlation(2, 10), correlation(252, 10), correlation(40, 10)
    assert {name: claim for name, claim in found.items() if "noise" not in name} == {
        "puzzle_per_sample": (exact, 0, *ten, "above 0"),
        "nolds_hides_the_relation": (exact, nolds, *ten, "margin above 0"),
        "time_units_hide_the_relation": (exact, per_time, *ten, "margin above 0"),
        "wpe_follows_exponent_maps": (1, 0, 5, "5 system", "above 0"),
        "wpe_follows_exponent_flows": (0.9, 0, 5, "5 system", "above 0"),
    }
    assert found["noise_hides_the_relation"][:2] == (nolds, correlation(40, 12))
    assert column_of(SECTION, study, "verdict")["noise_hides_the_relation"] != "holds"  # here the noise helps
    steps = SECTION.findings(study).tables["puzzle"].set_index("step").value
    assert list(steps) == pytest.approx([correlation(40, 11), correlation(40, 12), nolds, per_time, exact])


def test_a_system_with_many_series_weighs_as_one():
    once = {"system": systems("m"), "wpe": RISING, "lyapunov_exact": SWAPPED}
    copies = {"system": ["m0"] * 30, "wpe": RISING[0], "lyapunov_exact": SWAPPED[0]}
    assert claims_of(SECTION, study_of(once, copies))["puzzle_per_sample"] == (0.9, 0, 35, "5 system", "above 0")


def test_within_sweeps_of_a_constant_and_of_noise():
    def sweep(system, axis, wpe, exponent=RISING):
        return {"system": [system] * 5, "signal": system + axis, "swept": axis, axis: RISING, "wpe": wpe} | {
            "lyapunov_exact": exponent
        }

    routes = [sweep(name, "r", wpe) for name, wpe in zip("abcde", [RISING, RISING, *[SWAPPED] * 3], strict=True)]
    ladders = [sweep(name, "noise", (np.arange(5) + offset) / 16, 0.5) for offset, name in enumerate("abcde")]
    cycle = sweep("f", "noise", RISING[::-1], 0.0)
    found = claims_of(SECTION, study_of(*routes, *ladders, cycle, sweep("g", "sampling_step", RISING[::-1])))
    assert found["puzzle_within"] == (0.9, 0, 5, "5 system", "above 0")
    assert found["wpe_follows_exponent_e_ar"] == (1, 0, 5, "5 point", "above 0, and p")
    assert found["wpe_follows_exponent_e_cr"] == (0.9, 0, 5, "5 point", "above 0, and p")
    assert "wpe_follows_exponent_e_gsampling_step" not in found
    assert not any("noise" in name for name in found)  # along noise alone the exponent does not change


@pytest.mark.parametrize(
    ("order", "p", "verdict"), [([0, 1, 2, 3, 4], 2, "holds"), ([1, 0, 2, 4, 3], 16, "inconclusive")]
)
def test_a_sweep_of_five_points_needs_the_exact_permutation_test(order, p, verdict):
    runs = {"system": ["a"] * 15, "swept": "r", "r": np.tile(RISING, 3), "lyapunov_exact": np.tile(RISING, 3)}
    study, name = study_of(runs | {"wpe": np.tile(RISING[order], 3)}), "wpe_follows_exponent_e_a"
    assert column_of(SECTION, study, "p_value")[name] == p / 120
    assert column_of(SECTION, study, "verdict")[name] == verdict


def test_a_sweep_over_a_constant_and_noise_has_a_claim_for_each_level_of_noise():
    grid = {"system": ["a"] * 10, "swept": "r noise", "r": np.tile(RISING, 2), "noise": np.repeat([0.01, 0.5], 5)}
    study = study_of(grid | {"lyapunov_exact": grid["r"], "wpe": [*RISING, *(1 - RISING)]})
    assert column_of(SECTION, study, "verdict") == {
        "wpe_follows_exponent_e_a_noise=0.01": "holds",
        "wpe_follows_exponent_e_a_noise=0.5": "fails",
    }


def test_sweeps_of_the_sampling_step_are_kept_apart_and_so_are_chaotic_flows():
    flows = {"system": systems("f"), "family": "flow", "wpe": RISING[::-1], "lyapunov_exact": RISING}
    flows |= {"structure_true": "chaotic"}
    steps = flows | {"swept": "sampling_step", "signal": "step", "wpe": 0.5 + RISING, "lyapunov_exact": 1 + RISING}
    found = claims_of(SECTION, study_of(flows, steps))
    assert found["wpe_follows_exponent_chaotic_flows"][:3] == (-1, 0, 5)
    assert found["puzzle_per_sample"][:3] == (-1, 0, 5)
    assert found["wpe_follows_exponent_with_steps"][:3] == (correlation(40, 10), 0, 10)


def test_the_estimators_and_the_cycles():
    chaos = {"system": systems("c"), "structure_true": "chaotic", "lyapunov_exact": 0.5, "lyapunov_nolds": 0.1}
    chaos |= {"lyapunov_estimate": [0.5, 0.51, 0.48, np.nan, np.nan], "lyapunov_nolds_tuned": 0.6}
    noisy = {"system": ["c0"], "structure_true": "chaotic", "noise": 0.1, "lyapunov_exact": 0.5}
    driven = {"system": systems("d"), "family": "stochastic", "lyapunov_nolds": [1, 0.1, 1, 0, -1]}
    driven |= {"lyapunov_estimate": [0.1, *[np.nan] * 4]}
    cycles = {"system": systems("p"), "structure_true": "periodic", "lyapunov_exact": 0.0, "wpe": RISING}
    later = {
        "system": ["c0", "d0"],
        "realisation": 4,
        "family": ["map", "stochastic"],
        "structure_true": ["chaotic", ""],
    }
    study = study_of(chaos, noisy, driven | {"realisation": 3}, cycles, later)
    found, five = claims_of(SECTION, study), (5, "5 system")
    assert found["ours_is_accurate"] == (0.04, 0.2, *five, "below 0.1, and margin below 0")
    assert found["nolds_tuned_is_accurate"] == (0.2, 0.8, *five, "below 0.1, and margin below 0")
    assert found["nolds_is_accurate"] == (0.8, 1, *five, "below 0.1")
    assert found["ours_refuses_noise"] == (0.2, 0.5, *five, "below 0.05")
    assert found["nolds_refuses_noise"] == (0.6, 0.5, *five, "below 0.05")
    assert found["cycles_have_entropy"] == (0.3, 0, *five, "above 0.1")
    assert list(SECTION.findings(study).tables["estimator_errors"].ours) == pytest.approx([0, 0.02, 0.04, 1, 1])


def test_growth_is_the_slope_until_the_start_is_lost():
    assert growth_rate(np.array([0.1, 0.2, 0.4, 0.5, 0.1])) == pytest.approx(math.log(2))
    assert math.isnan(growth_rate(np.array([0.1, 0.2, 0.6, 0.1, 0.1])))


def test_the_first_error_and_its_growth():
    chaos = {"system": systems("c"), "structure_true": "chaotic", "lyapunov_exact": RISING, "wpe": RISING[::-1]}
    others = {"system": ["cycle", "noise", "c0"], "structure_true": ["periodic", "noise", "chaotic"]}
    others |= {"wpe": [0.01, 0.99, 0.9], "lyapunov_exact": [1e-4, np.nan, 0.1], "noise": [0, 0, 0.5]}
    firsts = [*SWAPPED[::-1] / 100, 1e-9, 1, 1e-12]
    rates = {"lma": [*SWAPPED, 0, 0, 0], "local_linear": [*RISING[::-1], 0, 0, 0]}
    curves = pd.DataFrame(
        {"source": f"s{row}", "model": model, "error": start * math.exp(rates[model][row] * lead)}
        for model in rates
        for row, start in enumerate(firsts if model == "lma" else [1e-3] * 8)
        for lead in range(4)
    )
    study = study_of(chaos, others, error_by_lead=curves)
    found, rule = claims_of(SECTION, study), "above 0, and margin above 0"
    assert found["wpe_gives_first_error"] == (correlation(2, 7), 0, 7, "7 system", "above 0")
    assert found["wpe_gives_first_error_in_chaos"] == (0.9, 0, 5, "5 system", "above 0")
    assert list(SECTION.findings(study).tables["error_growth"].query("model == 'lma'").first_error) == firsts[:7]
    assert found["exponent_gives_growth"] == (0.9, -0.9, 5, "5 system", rule)
    assert found["exponent_gives_growth_iterated"] == (-1, 1, 5, "5 system", rule)


def test_the_growth_of_entropy_with_the_word():
    exponents = np.concatenate([RISING, RISING / 10])
    growth = exponents * np.repeat([1.1, 3], 5)
    scan = pd.DataFrame(
        {"series": f"s{row}", "length": length, "delay": delay, "word_length": word}
        | {"pe": nats / math.log(math.factorial(word)) if (length, delay) == (900, 1) else 0}
        for row in range(10)
        for word, nats in {3: 0.7, 4: 1 + row, 5: 1 + row + growth[row]}.items()
        for length, delay in ((900, 1), (90, 1), (900, 2))
    )
    block = {"system": systems("a", 10), "family": np.repeat(["map", "flow"], 5), "structure_true": "chaotic"}
    noisy = {"system": ["a0"], "structure_true": "chaotic", "noise": 0.01, "lyapunov_exact": 0.1}
    scan = pd.concat([scan, scan[scan.series == "s0"].assign(series="s10")])
    study = study_of(block | {"lyapunov_exact": exponents, "wpe": 1 - exponents}, noisy, word_length_scan=scan)
    found, rule = claims_of(SECTION, study), "above 0.75 and below 1.25"
    assert found["growth_reaches_exponent_maps"] == (1.1, 1, 5, "5 system", rule)
    assert found["growth_reaches_exponent_flows"] == (3, 1, 5, "5 system", rule)
    assert found["growth_beats_wpe"] == (correlation(6, 10), -1, 10, "10 system", "margin above 0")
    table = SECTION.findings(study).tables["entropy_growth"].set_index(["system", "word_length"])
    assert list(table.loc["a0", 4]) == pytest.approx([0.3 / 0.1, 1 / 3 / 0.1])


def test_without_exact_exponents_the_estimates_are_used_and_each_of_a_files_series_is_a_unit():
    file = {"system": ["file"] * 5, "family": "data", "noise": np.nan, "wpe": RISING, "lyapunov_estimate": SWAPPED}
    assert claims_of(SECTION, study_of(file))["puzzle_per_sample"] == (0.9, 0, 5, "5 system", "above 0")
    assert "our estimates per sample" in set(SECTION.findings(study_of(file)).tables["puzzle"].label)
    assert SECTION.findings(study_of(file | {"lyapunov_estimate": np.nan})) is None


def test_a_map_steps_in_units_of_time_and_a_series_counts_once():
    maps = {"system": systems("m", 3), "wpe": [0.1, 0.3, 0.5], "lyapunov_exact": [0.1, 0.3, 0.5]}
    flows = {"system": systems("f", 2), "family": "flow", "wpe": [0.2, 0.4], "lyapunov_exact": [0.1, 0.2]}
    again = {"system": ["m0"], "source": "s0", "wpe": 0.9, "lyapunov_exact": 0.1}
    study = study_of(maps, flows | {"sampling_step": 0.5}, again)
    assert claims_of(SECTION, study)["time_units_hide_the_relation"][1:3] == (1, 5)
    assert "exact exponents per sample" in set(SECTION.findings(study).tables["puzzle"].label)
    only_maps = study_of({"system": systems("m"), "wpe": RISING, "lyapunov_exact": RISING})
    assert "time_units_hide_the_relation" not in claims_of(SECTION, only_maps)
