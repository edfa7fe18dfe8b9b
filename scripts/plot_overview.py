"""Draw the README's picture."""

from _job import job

from pdesift.core.storage import read, read_result
from workflow.lib.figures.overview import overview_figure, save_small

with job(snakemake):
    files = snakemake.input
    save_small(overview_figure(read_result(files.result), read(files.fields)), snakemake.output[0])
