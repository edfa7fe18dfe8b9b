"""Write Table 1 or Table 2."""

from _job import job
from pandas import read_csv

from pdesift.core.storage import atomic
from pdesift.showing.paper_tables import paper_table

with job(snakemake), atomic(snakemake.output[0]) as draft:
    scores = read_csv(snakemake.input.scores)
    published = read_csv(snakemake.input.published, comment="#")
    page = paper_table(int(snakemake.wildcards.table), scores, published, snakemake.params.titles)
    draft.write_text(page, encoding="utf-8")
