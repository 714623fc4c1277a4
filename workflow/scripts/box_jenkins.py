import json

from predictability.study.box_jenkins import box_jenkins_tables
from predictability.study.jobs import job
from predictability.study.store import save

with job(snakemake):
    save(snakemake.output.tables, box_jenkins_tables(**json.loads(snakemake.params.spec)["settings"]))
