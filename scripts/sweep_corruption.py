"""Score one method on one model and seed at every level of the breakdown study."""

from _job import job

from pdesift.core.search import Search
from pdesift.core.storage import read
from pdesift.models.definition import load_model
from workflow.lib.studies.breakdown import breakdown
from workflow.lib.studies.scores import write_table

with job(snakemake):
    params, wildcards = snakemake.params, snakemake.wildcards
    table = breakdown(
        read(snakemake.input[0]),
        load_model(wildcards.model, **params.simulation),
        params.sweeps,
        seed=int(wildcards.seed),
        method=wildcards.method,
        search=Search(**params.recipe.pop("search")),
        settings=params.recipe,
    )
    write_table(table.assign(**wildcards), snakemake.output[0])
