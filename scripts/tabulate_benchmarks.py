"""Write the measurements of some parts of the benchmark as one Markdown page."""

from _job import job

from pdesift.core.storage import write_text
from workflow.lib.csv_files import read_tables
from workflow.lib.tables.benchmark_page import page

with job(snakemake):
    parts = {name: read_tables(paths) for name, paths in snakemake.input.items()}
    write_text(page(parts), snakemake.output[0])
