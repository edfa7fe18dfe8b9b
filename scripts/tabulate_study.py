"""Write the table of one of the supplement's studies."""

from _job import job

from pdesift.core.storage import write_text
from pdesift.models.definition import load_model
from workflow.lib.studies.supplement.published import read_published
from workflow.lib.studies.supplement.records import read_records
from workflow.lib.tables.supplement.pages import study_page

with job(snakemake):
    models = {name: load_model(**model) for name, model in snakemake.params.models.items()}
    records = read_records(snakemake.input.records)
    page = study_page(records, read_published(snakemake.input.published), models)
    write_text(page, snakemake.output[0])
