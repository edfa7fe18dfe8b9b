"""Time the start of the command line and of the workflow."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from _job import job

from workflow.lib.benchmarks.scaling import start_up
from workflow.lib.csv_files import write_table

with job(snakemake), TemporaryDirectory() as work:
    rows = start_up(Path(snakemake.input[0]), Path(snakemake.params.snakefile), Path(work))
    write_table(pd.DataFrame(rows), snakemake.output[0])
