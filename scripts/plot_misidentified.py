"""Draw Figure S12 or S13."""

from _job import job

from pdesift.core.storage import read
from workflow.lib.figures.drawing import save
from workflow.lib.figures.solutions import misidentified_figure

with job(snakemake):
    true, others = read(snakemake.input.true[0]), read(snakemake.input.others)
    save(misidentified_figure(true, others, snakemake.params.title), snakemake.output)
