"""Draw Figures S9 to S11."""

from _job import job

from pdesift.dynamics.simulation.random_walk import DIFFUSIVITY, random_walk
from pdesift.report.style import save
from workflow.lib.figures.random_walks import histograms_figure, trajectory_figure
from workflow.lib.studies.supplement.walks import first_histograms

with job(snakemake):
    save(trajectory_figure(random_walk(**snakemake.params.walk)), snakemake.output.s9)
    for number, drift in snakemake.params.drifts.items():
        density = first_histograms(random_walk(drift=drift, **snakemake.params.walk))
        save(histograms_figure(density, drift, DIFFUSIVITY), snakemake.output[f"s{number}"])
