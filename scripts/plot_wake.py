"""Draw Figure S8."""

from _job import job

from pdesift.core.storage import read
from pdesift.showing.figures.solutions import wake_figure
from pdesift.showing.figures.style import save
from pdesift.studies.supplement.wake import strouhal_number

with job(snakemake):
    run = read(snakemake.input[0])
    save(wake_figure(run, snakemake.params.window, strouhal_number(run)), snakemake.output)
