"""Score `discover` on samples of one model."""

from _job import job
from pandas import DataFrame

from pdesift.models.definition import load_model
from workflow.lib.csv_files import write_table
from workflow.lib.studies.sampling.discoveries import discoveries

with job(snakemake):
    model, params = snakemake.wildcards.model, snakemake.params
    table = DataFrame(discoveries(load_model(model), params.seeds, params.samplings))
    write_table(table.assign(model=model), snakemake.output[0])
