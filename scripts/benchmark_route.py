"""Time every method and reader at one size, through one route."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from _job import job

from workflow.lib.benchmarks.scaling import through_api, through_command_line, through_workflow
from workflow.lib.csv_files import write_table

params = snakemake.params
with job(snakemake), TemporaryDirectory() as work:
    route = {
        "api": through_api,
        "command_line": through_command_line,
        "workflow": partial(through_workflow, snakefile=Path(params.snakefile), work=Path(work)),
    }[snakemake.wildcards.route]
    rows = pd.DataFrame(route(Path(snakemake.input[0]), params.fields, params.methods))
    write_table(rows.assign(cells=params.cells), snakemake.output[0])
