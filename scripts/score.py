"""Score every result against its model."""

from _job import job

from pdesift.models.definition import load_model
from workflow.lib.csv_files import write_table
from workflow.lib.studies.score_table import score_table

with job(snakemake):
    models = {name: load_model(name, **own) for name, own in snakemake.params.simulation.items()}
    write_table(score_table(snakemake.params.trials, models), snakemake.output[0])
