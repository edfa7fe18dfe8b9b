"""Score every result against its model."""

from _job import job

from pdesift.models.definition import load_model
from workflow.lib.studies.scores import score_table, write_table

with job(snakemake):
    models = {name: load_model(name, **own) for name, own in snakemake.params.simulation.items()}
    write_table(score_table(snakemake.params.trials, models), snakemake.output[0])
