"""Collect the breakdown study's scores and draw its figure."""

from _job import job

from workflow.lib.csv_files import read_tables, write_table
from workflow.lib.figures.breakdown_curves import breakdown_figure
from workflow.lib.figures.drawing import save

with job(snakemake):
    scores = read_tables(snakemake.input)
    write_table(scores, snakemake.output.scores)
    save(breakdown_figure(scores, snakemake.params.sweeps), snakemake.output.figure)
