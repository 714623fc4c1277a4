from pathlib import Path

from predictability.report.study import study_page
from predictability.study.jobs import job
from predictability.writing import write_atomically

with job(snakemake, kernels=False):
    write_atomically(snakemake.output.page, study_page(Path(snakemake.input.provenance).parent))
