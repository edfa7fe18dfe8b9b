"""Score sift on one model under every kind of damage."""

from _job import job
from pandas import DataFrame

from pdesift.models.definition import load_model
from workflow.lib.csv_files import write_table
from workflow.lib.studies.generality import trials

with job(snakemake):
    model, params = snakemake.wildcards.model, snakemake.params
    table = DataFrame(trials(load_model(model), params.seeds, params.damages))
    write_table(table.assign(model=model), snakemake.output[0])
