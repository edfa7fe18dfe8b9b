"""Collect the breakdown study's scores and draw its figure."""

from _job import job
from pandas import concat, read_csv

from pdesift.report.style import save
from workflow.lib.figures.breakdown import breakdown_figure
from workflow.lib.studies.scores import write_table

with job(snakemake):
    scores = concat(map(read_csv, snakemake.input), ignore_index=True)
    write_table(scores, snakemake.output.scores)
    save(breakdown_figure(scores, snakemake.params.sweeps), snakemake.output.figure)
