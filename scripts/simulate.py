"""Simulate one model."""

from _job import job

from pdesift.core.storage import write
from pdesift.dynamics.simulation.simulate import simulate

with job(snakemake):
    write(simulate(snakemake.wildcards.model, **snakemake.params.options), snakemake.output[0])
