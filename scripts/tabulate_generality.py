"""Sum up the generality study, by damage and by model."""

from _job import job
from pandas import concat, read_csv

from pdesift.core.storage import write_text
from workflow.lib.score_summaries import error_digits
from workflow.lib.studies.generality import summary
from workflow.lib.studies.scores import write_table
from workflow.lib.tables.markdown import markdown_table

with job(snakemake):
    scores = concat(map(read_csv, snakemake.input))
    write_table(scores, snakemake.output.scores)
    tables = [
        markdown_table(
            [by.title(), "Runs", "Right", "Wrong with no warning", "Median error, %"],
            [[*row[:-1], error_digits(row[-1])] for row in summary(scores, by).itertuples()],
        )
        for by in ("damage", "model")
    ]
    write_text("\n".join(["# sift on further equations\n", *tables]), snakemake.output.table)
