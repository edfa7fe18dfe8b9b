"""Run pdesift and PySINDy side by side."""

import pandas as pd
from _job import job

from pdesift.core.storage import read
from workflow.lib.benchmarks.peers import compare
from workflow.lib.csv_files import write_table

with job(snakemake):
    runs = {model: read(path) for model, path in snakemake.input.items()}
    write_table(pd.DataFrame(compare(runs, **snakemake.params.options)), snakemake.output[0])
