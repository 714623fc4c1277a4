from predictability.study.jobs import job
from predictability.study.stages.lyapunov import measure_lyapunov
from predictability.study.store import load, save

with job(snakemake):
    save(snakemake.output.lyapunov, measure_lyapunov(load(snakemake.input.series)))
