"""Write the measurements of some parts of the benchmark as one Markdown page."""

import pandas as pd
from _job import job

from pdesift.core.storage import atomic
from pdesift.studies.benchmarks.tables import page

with job(snakemake), atomic(snakemake.output[0]) as draft:
    parts = {name: pd.concat(map(pd.read_csv, paths)) for name, paths in snakemake.input.items()}
    draft.write_text(page(parts), encoding="utf-8")
