"""Add one seed's outliers to a simulation."""

from _job import job

from pdesift.core.storage import read, write
from pdesift.dynamics.simulation.corruption import corrupt

with job(snakemake):
    run, seed = read(snakemake.input[0]), int(snakemake.wildcards.seed)
    write(corrupt(run, seed=seed, **snakemake.params.options), snakemake.output[0])
