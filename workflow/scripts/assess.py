from predictability.study.jobs import job
from predictability.study.stages.assess import assess_batch
from predictability.study.store import load, save

with job(snakemake):
    forecasts = list(map(load, snakemake.input.forecasts))
    series, entropies, exponents = (load(snakemake.input[name]) for name in ("series", "entropy", "lyapunov"))
    save(snakemake.output.rows, assess_batch(series, snakemake.params.task, forecasts, entropies, exponents))
