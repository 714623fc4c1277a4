import pickle

from studies import ROOT

from predictability.study.loading import load_plan
from predictability.study.resources import batch_request, study_request
from predictability.study.stages.forecast import forecast_batch
from predictability.study.stages.generate import generate_batch


def test_requests_follow_the_work_and_double_on_a_retry(tmp_path):
    (tmp_path / "config.yaml").write_text("""
        models: {arima: {refit_every: 10}, naive: }
        experiments:
          small: {system: ar, length: 500}
          large: {system: ar, length: 1000000, realisations: 2}
    """)
    plan = load_plan(tmp_path / "config.yaml")
    small, large = batch_request(plan, "small/0"), batch_request(plan, "large/0")
    assert large.mem_mb(1) > small.mem_mb(1) + 300
    assert batch_request(plan, "large/0", "arima").runtime(1) > 100 * batch_request(plan, "large/0", "naive").runtime(1)
    for request in (small, large, study_request(plan)):
        assert abs(request.mem_mb(2) - 2 * request.mem_mb(1)) <= 1
        assert abs(request.runtime(3) - 4 * request.runtime(1)) <= 4


def test_a_request_covers_the_fits_of_a_file_with_covariates(config):
    shop = {"path": str(ROOT / "examples/data/shop.csv"), "known": ["promotion", "price"], "holidays": "DE-HE"}
    plans = [load_plan(config(f"models: [{model}]\ndata: {{d: {shop}}}")) for model in ("combination", "naive")]
    fits = forecast_batch(generate_batch(plans[0].generate("d/0")), plans[0].forecast("d/0", "combination"))
    asked = batch_request(plans[0], "d/0").megabytes - batch_request(plans[1], "d/0").megabytes
    assert 1 < asked / (len(pickle.dumps(fits)) / 1e6) < 10
