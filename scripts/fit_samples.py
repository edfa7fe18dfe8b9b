"""Fit one model's parameters to samples of it."""

from _job import job
from pandas import DataFrame

from pdesift.models.definition import load_model
from workflow.lib.csv_files import write_table
from workflow.lib.studies.sampling.intervals import fitted_parameters

with job(snakemake):
    model, params = snakemake.wildcards.model, snakemake.params
    rows = fitted_parameters(load_model(model), params.seeds, params.samplings, **params.question)
    write_table(DataFrame(rows).assign(model=model), snakemake.output[0])
