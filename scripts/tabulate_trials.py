"""Sum up the trials, by family and by the rule that was switched off."""

from _job import job

from pdesift.core.storage import write_text
from workflow.lib.csv_files import read_tables, write_table
from workflow.lib.tables.trials_page import trials_page

with job(snakemake):
    scores = read_tables(snakemake.input)
    write_table(scores, snakemake.output.scores)
    write_text(trials_page(scores, snakemake.params.settings), snakemake.output.table)
