"""Score one method on one model and seed at every level of the breakdown study."""

from _job import job

from pdesift.core.search import Search
from pdesift.core.storage import read
from pdesift.models.definition import load_model
from pdesift.pipeline import Pipeline
from workflow.lib.csv_files import write_table
from workflow.lib.studies.breakdown import breakdown

with job(snakemake):
    params, wildcards = snakemake.params, snakemake.wildcards
    table = breakdown(
        read(snakemake.input[0]),
        load_model(wildcards.model, **params.simulation),
        params.sweeps,
        seed=int(wildcards.seed),
        pipeline=Pipeline(wildcards.method, params.analysis["settings"]),
        search=Search(**params.analysis["search"]),
    )
    write_table(table.assign(**wildcards), snakemake.output[0])
