"""Write Table 1 or Table 2."""

from _job import job
from pandas import read_csv

from pdesift.core.storage import write_text
from workflow.lib.tables.paper_tables import paper_table

with job(snakemake):
    scores = read_csv(snakemake.input.scores)
    published = read_csv(snakemake.input.published, comment="#")
    page = paper_table(int(snakemake.wildcards.table), scores, published, snakemake.params.titles)
    write_text(page, snakemake.output[0])
