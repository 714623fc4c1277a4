from predictability.study.jobs import job
from predictability.study.stages.bifurcations import bifurcations
from predictability.study.store import save

with job(snakemake):
    save(snakemake.output.rows, bifurcations(snakemake.params.spec))
