"""Draw Figure 3."""

from _job import job

from pdesift.core.storage import read_result
from workflow.lib.figures.convergence import convergence
from workflow.lib.figures.drawing import save

with job(snakemake):
    results = {scenario: read_result(path) for scenario, path in snakemake.input.items()}
    save(convergence(results), snakemake.output)
