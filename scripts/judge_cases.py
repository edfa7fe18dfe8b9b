"""Judge `discover` on one family of the trials and one seed, perhaps with a rule switched off."""

from _job import job
from pandas import DataFrame

from workflow.lib.csv_files import write_table
from workflow.lib.studies.trials.running import run_cases

with job(snakemake):
    wildcards, params = snakemake.wildcards, snakemake.params
    rows = run_cases(params.cases, int(wildcards.seed), params.settings, wildcards.without)
    write_table(DataFrame(rows), snakemake.output[0])
