# Snakemake applies this profile to every run.
# A killed run carries on where it stopped. The Snakefile holds a lock that needs no --unlock afterwards.
rerun-incomplete: true
nolock: true
# The default scheduler starts a solver whenever a job ends, which here takes longer than it saves.
scheduler: greedy
