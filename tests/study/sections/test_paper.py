"""The paper's claims, on traces, on generated series and on a user's."""

import itertools

import numpy as np
import pandas as pd
import pytest
from small_tables import claims_of, column_of, study_of, systems

from predictability.entropy.curve import PAPER_POINTS, paper_mase, paper_wpe
from predictability.study.sections import generated, own_data, processor
from predictability.study.sections.common import paper

BEATS_SHUFFLE = "above 0.5, and margin above 0"
CLOSER = "margin below 0"
ON_CURVE = np.array([0.01, 0.05, 0.25, 1.25, 6.25])


@pytest.fixture
def traces():
    """Five programs, whose best error is the curve's times 1.5, 1.4, ... in five runs. The last misses by a factor."""
    program, run = np.repeat(range(5), 5), np.tile(range(5), 5)
    allowed = ON_CURVE[program] * (1 + run / 1_000)
    best = allowed * (1.5 - run / 10) * np.where(program == 4, 3, 1)
    return {
        "family": "processor",
        "system": np.array(["col_major", *"abcd"])[program],
        "realisation": run + 1,
        "wpe": paper_wpe(allowed),
        "wpe_p_value": np.where(program == 0, 0.06, 0.05),
        "mase_best": best,
        "mase_lma": best,
        "mase_arima": best * np.where(program < 3, 1.25, 1.05),
    }


def test_the_traces_claims(traces):
    others = [{"system": systems("g")}, {"system": ["short"], "family": "processor", "in_fit": False}]
    study = study_of(traces, *others, models=("arima", "lma"))
    found = claims_of(processor.SECTION, study)
    assert found.pop("processor_curve_form")[1:] == (0, 25, "5 program", "above 0.5")
    wpe, curve = traces["wpe"], paper_wpe(traces["mase_best"])
    residual, used = np.abs(wpe - curve).mean(), (25, "5 program")
    assert found == {
        # The order is right between programs and reversed within: each program adds 40 to the sum of squares.
        "processor_error_rises_with_wpe": (1 - 6 * 200 / (25**3 - 25), 0, *used, "above 0, and p"),
        "processor_curve_beats_constant": (residual, np.abs(wpe - np.median(wpe)).mean(), *used, CLOSER),
        "processor_curve_beats_shuffle": (residual, np.abs(wpe[:, None] - curve).mean(), *used, CLOSER),
        # Every forecast is above the curve. Shuffled, those of program k are above it for k + 1 fifths of the WPEs.
        "processor_high_error_means_better_method": (0.3, (1 + 2 + 3) / 30, 50, "5 program", BEATS_SHUFFLE),
        "processor_wpe_detects_structure": (0.8, 0.05, *used, "above 0.8"),
    }
    assert column_of(processor.SECTION, study, "p_value")["processor_error_rises_with_wpe"] == 2 / 120
    assert set(column_of(processor.SECTION, study, "source").values()) == {"paper"}


@pytest.mark.parametrize(("wpe", "lma", "reproduced"), [(0.5, 0.1, True), (0.96, 0.1, False), (0.5, 0.95, False)])
def test_the_papers_example_needs_a_lower_wpe_and_error_and_a_win_in_every_run(wpe, lma, reproduced):
    loop = {"system": ["col_major"] * 2, "wpe": [0.4, wpe], "mase_lma": [0.3, lma], "mase_best": [0.3, lma]}
    gcc = {"system": ["gcc"], "wpe": 0.95, "mase_lma": 1.2}
    study = study_of(
        *(one | {"family": "processor", "mase_arima": 1.0} for one in (gcc, loop)), models=("arima", "lma")
    )
    table = processor.SECTION.findings(study).tables["processor_contrast"].set_index("program")
    assert list(table.reproduced) == [reproduced] * 2
    assert table.paper_wpe.to_dict() == {"col_major": 0.513, "gcc": 0.943}
    assert table[["mase_lma_least", "mase_lma_most"]].to_numpy().tolist() == [sorted([0.3, lma]), [1.2, 1.2]]


def test_a_rise_that_rests_on_the_two_loops_is_shown_as_such():
    loops = {"system": ["col_major", "row_major"], "wpe": [0.1, 0.2], "mase_best": [0.01, 0.02]}
    others = {"system": systems("p"), "wpe": 1 - ON_CURVE / 100, "mase_best": 1 + ON_CURVE}
    found = claims_of(processor.SECTION, study_of(*(one | {"family": "processor"} for one in (loops, others))))
    assert found["processor_error_rises_with_wpe"][0] == 1 - 6 * 40 / (7**3 - 7)
    assert found["processor_error_rises_without_loops"][:3] == (-1, 0, 5)


def test_the_papers_own_points_pass_the_test_of_its_curve():
    # By hand: the curve gives 0.4995 and 0.8573 at its errors, where it has 0.513 and 0.943.
    assert paper.own_points() == pytest.approx({"curve": 0.0496, "constant": 0.215, "shuffled": 0.2218}, abs=2e-4)
    mase, wpe = np.tile(np.transpose(list(PAPER_POINTS.values())), 10)
    study = study_of({"system": systems("p", 20), "family": "processor", "wpe": wpe, "mase_best": mase})
    verdicts = column_of(processor.SECTION, study, "verdict")
    assert {verdicts[f"processor_curve_beats_{rival}"] for rival in ("constant", "shuffle")} == {"holds"}


def test_the_shuffled_baselines_are_the_means_over_every_shuffle():
    wpe, best = np.array([0.3, 0.5, 0.55, 0.8, 0.9]), np.array([0.04, 0.02, 0.9, 0.1, 2.0])
    worse, shuffles = best * [1, 1.5, 1.05, 3, 1.2], np.array(list(itertools.permutations(wpe)))
    block = {"system": systems("s"), "wpe": wpe, "mase_best": best, "mase_naive": best, "mase_arima": worse}
    found = claims_of(generated.SECTION, study_of(block, models=("naive", "arima")))
    assert found["curve_beats_shuffle"][1] == np.abs(shuffles - paper_wpe(best)).mean()
    allowed = paper_mase(shuffles)
    hits, high = ((worse > allowed) & (best < 0.9 * worse)).sum(), (worse > allowed).sum() + (best > allowed).sum()
    assert beaten(study_of(block).series).baseline.statistic.value == pytest.approx(hits / high)


def beaten(rows):
    return next(claim for claim in paper.claims(rows, ("naive", "arima"), "", "") if claim.topic == "beaten")


def test_only_forecasts_above_the_curve_count_as_high():
    block = {"system": systems("s"), "wpe": paper_wpe(1.0), "mase_best": 0.5, "mase_naive": 0.5}
    study = study_of(block | {"mase_arima": [0.6, 0.99, 1.01, 2, np.nan]}, models=("naive", "arima"))
    claim = beaten(study.series)
    assert (claim.statistic.value, claim.statistic.used.sum()) == (1, 2)


@pytest.mark.parametrize(
    ("section", "family", "prefix"), [(processor, "processor", "processor_"), (generated, "map", "")]
)
def test_a_curve_of_the_form_is_found_again_and_judged_at_each_word_length(section, family, prefix):
    wpe, far = paper_wpe(ON_CURVE, 0.1, 100), 2 - np.arange(5) / 100
    by_word = pd.DataFrame(
        {"source": systems("s") * 2, "word_length": np.repeat([5, 6], 5), "wpe": [*paper_wpe(ON_CURVE), *far]}
    )
    block = {"system": systems("a"), "family": family, "wpe": wpe, "mase_best": ON_CURVE}
    study = study_of(block, wpe_by_word_length=by_word)
    tables = section.SECTION.findings(study).tables
    assert claims_of(section.SECTION, study)[prefix + "curve_form"][0] == 1
    assert tables[prefix + "trend"][["paper", "value"]].to_numpy() == pytest.approx(
        np.array([[0.0797, 0.1], [1520, 100]])
    )
    curve = tables[prefix + "curve"]
    assert list(curve.fitted) == pytest.approx(list(paper_wpe(curve.mase, 0.1, 100)))
    at_length = tables[prefix + "curve_by_word_length"]
    assert at_length[["word_length", "wpe_with_mase", "too_short", "verdict"]].round(9).to_numpy().tolist() == [
        [5, 1, False, "holds"],
        [6, -1, True, "fails"],
    ]
    assert list(at_length.value) == pytest.approx([0, np.mean(far - paper_wpe(ON_CURVE))])


def test_four_systems_give_no_fit_and_no_verdict():
    block = {"system": systems("a", 4) * 10, "wpe": np.linspace(0.1, 1, 40), "mase_best": np.linspace(0.1, 1, 40)}
    found = generated.SECTION.findings(study_of(block))
    assert (found.claims, list(found.tables)) == ([], ["generated_kinds", "generated_systems"])


def test_a_pooled_rise_that_only_separates_two_kinds_is_shown_as_such():
    clean = {"system": systems("c"), "wpe": [0.1, 0.2, 0.3, 0.4, 0.5], "mase_best": [0.05, 0.04, 0.03, 0.02, 0.01]}
    driven = {
        "system": systems("d"),
        "family": "stochastic",
        "wpe": [0.6, 0.7, 0.8, 0.9, 1],
        "mase_best": [2, 1, 3, 4, 5],
    }
    shaken = {"system": ["c0"], "process_noise": 0.1, "wpe": 0.55, "mase_best": 0.5}
    users = {"system": systems("u"), "family": "data", "wpe": 0.1, "mase_best": 9}
    study = study_of(clean, driven, shaken, users)
    found = claims_of(generated.SECTION, study)
    assert found["error_rises_with_wpe"] == (1 - 6 * 42 / (11**3 - 11), 0, 11, "10 system", "above 0")
    assert found["error_rises_with_wpe_clean"] == (-1, 0, 5, "5 system", "above 0")
    assert found["error_rises_with_wpe_driven"] == (0.9, 0, 5, "5 system", "above 0")
    kinds = generated.SECTION.findings(study).tables["generated_kinds"].set_index("kind")
    assert kinds.wpe.to_dict() == {"other kinds": 0.3, "noise added": 0.55, "driven by noise": 0.8}
    assert kinds.residual["noise added"] == pytest.approx(0.55 - paper_wpe(0.5))


def test_each_kind_of_sweep_has_its_own_claim():
    def sweeps(swept, family, errors):
        names = np.repeat(systems(swept + family), 4)
        return {
            "system": names,
            "swept": swept,
            "family": family,
            "wpe": [0.1, 0.2, 0.3, 0.4] * 5,
            "mase_best": errors * 5,
        }

    study = study_of(
        sweeps("noise", "stochastic", [1, 2, 3, 4]),
        sweeps("r", "map", [2, 1, 3, 4]),
        sweeps("phi", "stochastic", [3, 4, 1, 2]),
        sweeps("sampling_step", "flow", [4, 3, 2, 1]),
        sweeps("r noise", "flow", [4, 3, 2, 1]),
    )
    found = claims_of(generated.SECTION, study)
    for kind, value in {"noise": 1, "chaos": 0.8, "coefficients": -0.6, "sampling": -1}.items():
        assert found[f"error_rises_with_wpe_{kind}"] == (value, 0, 5, "5 system", "above 0")


def test_wpe_against_the_error_over_the_spread():
    block = {"system": systems("a"), "wpe": [0.1, 0.3, 0.5, 0.7, 0.9], "mase_best": [2, 1, 3, 4, 5]}
    exact = {"system": ["b"], "wpe": 0.05, "mase_best": 1e-9, "roughness": 1e-3}
    study = study_of(block | {"roughness": [0.01, 0.1, 0.2, 0.3, 0.4]}, exact)
    found = claims_of(generated.SECTION, study)
    assert found["wpe_follows_absolute_error"] == (1, 1 - 12 / 210, 6, "6 system", "margin above 0")


def test_arima_on_chaos_and_the_detection_of_structure():
    common = {"mase_curve": 1.0, "mase_best": 0.1}
    chaos = {"system": systems("c"), "structure_true": "chaotic", "wpe_p_value": [0.5, 0.01, 0.01, 0.01, 0.01]}
    chaos |= {"mase_arima": [2, 2, 2, 2, 0.5], "mase_lma": [1, 1, 1.7, 1.9, 0.1]}
    noise = {"system": systems("n"), "structure_true": "noise", "wpe_p_value": 0.5}
    noise |= {"mase_arima": 2, "mase_lma": [1, 2, 2, 2, 2]}
    found = claims_of(generated.SECTION, study_of(chaos | common, noise | common, models=("arima", "lma")))
    assert found["arima_falls_off_on_chaos"] == (0.6, 0.2, 5, "5 system", BEATS_SHUFFLE)
    assert found["wpe_detects_structure"] == (0.8, 0.05, 5, "5 system", "above 0.8")
    assert found["high_error_means_better_method"][2:] == (20, "10 system", BEATS_SHUFFLE)


def test_each_series_of_a_users_file_is_a_unit():
    file = {
        "system": ["sales"] * 5,
        "family": "data",
        "wpe": paper_wpe(ON_CURVE),
        "mase_best": ON_CURVE[[0, 1, 2, 4, 3]],
    }
    second_forecast = {"system": ["sales"], "family": "data", "source": "s0"}
    short = {"system": ["sales"], "family": "data", "too_short": True}
    study = study_of(file, second_forecast, short, {"system": systems("g")})
    assert (own_data.SECTION.findings(study).rows, own_data.SECTION.findings(study).units) == (7, 6)
    assert claims_of(own_data.SECTION, study)["own_error_rises_with_wpe"] == (0.9, 0, 5, "5 source", "above 0, and p")
    assert column_of(own_data.SECTION, study, "verdict")["own_error_rises_with_wpe"] == "inconclusive"  # p is 10 / 120


def test_an_error_that_is_rounding_is_fitted_as_zero_and_pins_nothing_down():
    exact = {"system": systems("e"), "wpe": 0.0, "mase_best": 9e-7}
    inexact = {"system": systems("a"), "wpe": paper_wpe(ON_CURVE, 0.03, 1e8), "mase_best": ON_CURVE}
    assert paper.curve_form("", study_of(exact, inexact).series, "").statistic.value == pytest.approx(1)
    assert paper.refit(study_of(exact, inexact | {"system": "a"}).series)[0].empty
    line = {"system": systems("a"), "wpe": ON_CURVE / 10, "mase_best": ON_CURVE}
    assert list(paper.refit(study_of(line).series)[0].unbounded) == [True, True]
