"""Write the scores of all the supplement's trials as one table."""

from _job import job

from workflow.lib.csv_files import write_table
from workflow.lib.studies.supplement.records import read_records

with job(snakemake):
    write_table(read_records(snakemake.input).drop(columns="result"), snakemake.output[0])
