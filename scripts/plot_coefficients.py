"""Draw Figure 4, 5 or 6."""

from _job import job

from pdesift.core.storage import read_result
from pdesift.models.definition import load_model
from workflow.lib.figures.coefficients import coefficients
from workflow.lib.figures.drawing import save

with job(snakemake):
    model = load_model(snakemake.params.model, **snakemake.params.simulation)
    results = {result.method: result for result in map(read_result, snakemake.input)}
    save(coefficients(model, results, snakemake.params.scenario), snakemake.output)
