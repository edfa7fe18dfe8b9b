"""Draw Figure 1."""

from _job import job

from pdesift.core.storage import read
from workflow.lib.figures.drawing import save
from workflow.lib.figures.low_rank import low_rank

with job(snakemake):
    fields = [read(path)["u"] for path in snakemake.input]
    save(low_rank(dict(zip(snakemake.params.titles, fields, strict=True))), snakemake.output)
