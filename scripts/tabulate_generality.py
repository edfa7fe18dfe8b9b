"""Sum up the generality study, by damage and by model."""

from _job import job

from pdesift.core.storage import write_text
from workflow.lib.csv_files import read_tables, write_table
from workflow.lib.tables.generality_page import generality_page

with job(snakemake):
    scores = read_tables(snakemake.input)
    write_table(scores, snakemake.output.scores)
    write_text(generality_page(scores), snakemake.output.table)
