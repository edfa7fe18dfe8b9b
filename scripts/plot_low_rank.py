"""Draw Figure 1."""

from _job import job

from pdesift.core.storage import read
from pdesift.showing.figures.low_rank import low_rank
from pdesift.showing.figures.style import save

with job(snakemake):
    fields = [read(path)["u"] for path in snakemake.input]
    save(low_rank(dict(zip(snakemake.params.titles, fields, strict=True))), snakemake.output)
