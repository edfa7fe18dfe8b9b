"""Find an equation in damaged data and predict with it, for the README's picture."""

from _job import job

from pdesift.core.storage import write, write_result
from workflow.lib.overview import overview

with job(snakemake):
    result, fields = overview()
    write_result(result, snakemake.output.result)
    write(fields, snakemake.output.fields)
