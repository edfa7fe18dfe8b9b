"""Collect the scores of the sampling study's sweep and draw its figure."""

from _job import job

from workflow.lib.csv_files import read_tables, write_table
from workflow.lib.figures.drawing import save
from workflow.lib.figures.sampling_curves import sampling_figure

with job(snakemake):
    scores = read_tables(snakemake.input)
    write_table(scores, snakemake.output.scores)
    save(sampling_figure(scores, snakemake.params.titles), snakemake.output.figure)
