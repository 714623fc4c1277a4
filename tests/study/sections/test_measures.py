import numpy as np
import pandas as pd
import pytest
from small_tables import claims_of, study_of, systems

from predictability.entropy.curve import paper_wpe
from predictability.study.sections.measures import SECTION

BEST = np.array([0.1, 0.2, 0.4, 0.8, 1.6])
RULE = "above 0, and margin above 0"


@pytest.fixture
def study():
    traces = {"system": systems("p"), "family": "processor", "mase_best": BEST, "wpe": paper_wpe(3 * BEST)}
    traces |= {"pe_steps": [2, 1, 3, 5, 4], "mase_entropy": BEST / [1, 1.1, 0.4, 3, 1.2]}
    driven = {"system": systems("d"), "family": "stochastic", "mase_best": BEST, "wpe": paper_wpe(BEST[::-1])}
    driven |= {"pe_steps": BEST, "mase_entropy": BEST, "mase_floor_true": BEST / 1.1}
    no_rate = {"system": ["d0"], "family": "stochastic", "pe_steps": 0.5}
    public = {
        "collection": systems("c"),
        "wpe": BEST / 2,
        "pe_steps": BEST,
        "mase_best": BEST,
        "mase_entropy": 1 / BEST,
    }
    return study_of(traces, driven, no_rate, public_series=pd.DataFrame(public))


def test_each_measure_is_held_against_wpe_on_the_same_series_of_each_kind(study):
    found, five = claims_of(SECTION, study), (5, "5 group")
    assert found["rate_ranks_traces"] == (0.9, 1, *five, RULE)
    assert found["steps_rank_traces"] == (0.8, 1, *five, RULE)
    assert found["rate_ranks_generated"] == (1, -1, *five, RULE)
    assert found["rate_ranks_driven"] == (1, -1, *five, RULE)
    assert found["rate_ranks_public"] == (-1, 1, *five, RULE)
    assert "rate_ranks_clean" not in found


def test_the_formula_is_off_by_a_factor_in_either_direction(study):
    found = claims_of(SECTION, study)
    assert found["rate_gives_error_traces"] == (1.2, 3, 5, "5 group", "below 1.25, and margin below 0")
    assert found["rate_gives_least_error"][0] == 1.1
    misses = SECTION.findings(study).tables["measure_misses"].query("data == 'processor traces'").set_index("group")
    assert (list(misses.index[misses.too_low]), list(misses.index[misses.too_high])) == (["p3"], ["p2"])
