"""Draw Figures S9 to S11."""

from _job import job

from pdesift.dynamics.simulation.random_walk import DIFFUSIVITY, random_walk
from workflow.lib.figures.drawing import save
from workflow.lib.figures.random_walks import first_histograms, histograms_figure, trajectory_figure

with job(snakemake):
    save(trajectory_figure(random_walk(**snakemake.params.walk)), snakemake.output.s9)
    for number, drift in snakemake.params.drifts.items():
        density = first_histograms(random_walk(drift=drift, **snakemake.params.walk))
        save(histograms_figure(density, drift, DIFFUSIVITY), snakemake.output[f"s{number}"])
