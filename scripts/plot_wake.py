"""Draw Figure S8."""

from _job import job

from pdesift.core.storage import read
from workflow.lib.figures.drawing import save
from workflow.lib.figures.solutions import wake_figure
from workflow.lib.studies.supplement.wake import strouhal_number

with job(snakemake):
    run = read(snakemake.input[0])
    save(wake_figure(run, snakemake.params.window, strouhal_number(run)), snakemake.output)
