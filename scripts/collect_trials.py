"""Write the scores of all the supplement's trials as one table."""

from _job import job

from pdesift.studies.scores import write_table
from pdesift.studies.supplement.records import read_records

with job(snakemake):
    write_table(read_records(snakemake.input).drop(columns="result"), snakemake.output[0])
