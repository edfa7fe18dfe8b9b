"""Draw the error of a random walk's equation against its length."""

from _job import job

from workflow.lib.figures.drawing import save
from workflow.lib.figures.supplement_errors import length_figure
from workflow.lib.studies.supplement.records import read_records

with job(snakemake):
    save(length_figure(read_records(snakemake.input)), snakemake.output)
