"""Draw the comparison of the solvers, or of the derivatives."""

from _job import job

from pdesift.models.definition import load_model
from workflow.lib.figures.drawing import save
from workflow.lib.figures.supplement_errors import variants_figure
from workflow.lib.studies.supplement.records import read_records

with job(snakemake):
    models = {name: load_model(**model) for name, model in snakemake.params.models.items()}
    save(variants_figure(read_records(snakemake.input), models), snakemake.output)
