"""Draw Figure S14."""

from _job import job

from pdesift.models.definition import load_model
from workflow.lib.figures.drawing import save
from workflow.lib.figures.supplement_errors import noise_figure
from workflow.lib.studies.supplement.published import read_published
from workflow.lib.studies.supplement.records import read_records

with job(snakemake):
    published = read_published(snakemake.input.published)["noise"]["burgers"]
    records, model = read_records(snakemake.input.records), load_model(**snakemake.params.model)
    save(noise_figure(records, published, model), snakemake.output)
