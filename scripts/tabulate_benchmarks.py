"""Write the measurements of some parts of the benchmark as one Markdown page."""

import pandas as pd
from _job import job

from pdesift.core.storage import write_text
from workflow.lib.tables.benchmarks import page

with job(snakemake):
    parts = {name: pd.concat(map(pd.read_csv, paths)) for name, paths in snakemake.input.items()}
    write_text(page(parts), snakemake.output[0])
