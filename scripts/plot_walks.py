"""Draw Figures S9 to S11."""

from _job import job

from pdesift.showing.figures.random_walks import histograms_figure, trajectory_figure
from pdesift.showing.figures.style import save
from pdesift.simulation.random_walk import DIFFUSIVITY, random_walk
from pdesift.studies.supplement.walks import first_histograms

with job(snakemake):
    save(trajectory_figure(random_walk(**snakemake.params.walk)), snakemake.output.s9)
    for number, drift in snakemake.params.drifts.items():
        density = first_histograms(random_walk(drift=drift, **snakemake.params.walk))
        save(histograms_figure(density, drift, DIFFUSIVITY), snakemake.output[f"s{number}"])
