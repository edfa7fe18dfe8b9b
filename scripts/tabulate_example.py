"""Write one of Tables S2 to S8."""

from _job import job

from pdesift.core.storage import write_text
from pdesift.models.definition import load_model
from workflow.lib.studies.supplement.published import read_published
from workflow.lib.studies.supplement.records import read_records
from workflow.lib.tables.supplement.examples import coefficient_table

with job(snakemake):
    page = coefficient_table(
        int(snakemake.wildcards.number),
        read_records(snakemake.input.records),
        read_published(snakemake.input.published),
        load_model(**snakemake.params.model),
    )
    write_text(page, snakemake.output[0])
