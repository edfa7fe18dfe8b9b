"""Score one method on one kind of random walk, at every length and seed."""

from _job import job

from workflow.lib.studies.supplement.records import write_records
from workflow.lib.studies.supplement.walks import run_walks

with job(snakemake):
    walks = {key: snakemake.params[key] for key in ("drift", "steps", "seeds")}
    records = run_walks(snakemake.wildcards.walk, snakemake.wildcards.method, **walks)
    write_records(records, snakemake.output[0])
