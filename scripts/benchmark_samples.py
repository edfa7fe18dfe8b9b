"""Time `discover` and `fit` on scattered samples."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from _job import job

from workflow.lib.benchmarks.samples import time_samples
from workflow.lib.csv_files import write_table

params = snakemake.params
with job(snakemake), TemporaryDirectory() as work:
    rows = time_samples(params.counts, params.corruption, Path(params.snakefile), Path(work))
    write_table(pd.DataFrame(rows), snakemake.output[0])
