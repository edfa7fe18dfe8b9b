"""Collect the breakdown study's scores and draw its figure."""

from _job import job
from pandas import concat, read_csv

from pdesift.showing.figures.breakdown import breakdown_figure
from pdesift.showing.figures.style import save
from pdesift.studies.scores import write_table

with job(snakemake):
    scores = concat(map(read_csv, snakemake.input), ignore_index=True)
    write_table(scores, snakemake.output.scores)
    save(breakdown_figure(scores, snakemake.params.sweeps), snakemake.output.figure)
