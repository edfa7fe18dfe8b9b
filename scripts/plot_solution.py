"""Draw one of Figures S2 to S7."""

from _job import job

from pdesift.core.storage import read
from pdesift.showing.figures.solutions import solution_figure
from pdesift.showing.figures.style import save

with job(snakemake):
    save(solution_figure(read(snakemake.input[0]), snakemake.params.title), snakemake.output)
