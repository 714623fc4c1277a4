def batch_memory(wildcards, attempt):
    return batch_request(PLAN, wildcards.batch).mem_mb(attempt)


def batch_runtime(wildcards, attempt):
    return batch_request(PLAN, wildcards.batch, wildcards.get("model", "")).runtime(attempt)


def study_memory(wildcards, attempt, threads):
    return threads * study_request(PLAN).mem_mb(attempt)


def study_runtime(wildcards, attempt):
    return study_request(PLAN).runtime(attempt)


def forecasts_of(wildcards):
    jobs = PLAN.batches[wildcards.batch].forecast_jobs
    return [f"results/work/{wildcards.batch}/forecast_{job}.pickle" for job in jobs]
