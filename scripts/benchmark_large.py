"""Run the default method on one large case."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from _job import job

from pdesift.core.storage import read
from workflow.lib.benchmarks.large import beyond_memory, in_memory, two_fields
from workflow.lib.csv_files import write_table

case, options, output = snakemake.wildcards.case, snakemake.params.options, snakemake.output[0]
# Beside the output: the system's temporary folder may itself be in memory.
with job(snakemake), TemporaryDirectory(dir=Path(output).parent) as work:
    measure = {
        "in_memory": lambda: in_memory(**options),
        "two_fields": lambda: two_fields(read(snakemake.input[0]), Path(work)),
        "beyond_memory": lambda: beyond_memory(**options, work=Path(work)),
    }[case]
    write_table(pd.DataFrame([{"case": case} | measure()]), output)
