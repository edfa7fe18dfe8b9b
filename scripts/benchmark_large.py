"""Run the default method on one large case."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from _job import job

from pdesift.core.storage import read
from workflow.lib.benchmarks import large
from workflow.lib.csv_files import write_table

case, options, output = snakemake.wildcards.case, snakemake.params.options, snakemake.output[0]
# Beside the output: the system's temporary folder may itself be in memory.
with job(snakemake), TemporaryDirectory(dir=Path(output).parent) as work:
    measure = {
        "in_memory": lambda: large.in_memory(**options),
        "porous_medium": lambda: large.porous_medium(**options),
        "two_fields": lambda: large.two_fields(read(snakemake.input[0]), Path(work)),
        "beyond_memory": lambda: large.beyond_memory(**options, work=Path(work)),
        "hidden_feature": lambda: large.hidden_feature(**options, work=Path(work)),
    }[case]
    write_table(pd.DataFrame([{"case": case} | row for row in measure()]), output)
