"""Draw one of Figures S2 to S7."""

from _job import job

from pdesift.core.storage import read
from workflow.lib.figures.drawing import save
from workflow.lib.figures.solutions import solution_figure

with job(snakemake):
    save(solution_figure(read(snakemake.input[0]), snakemake.params.title), snakemake.output)
