"""Turn a user's files into tidy runs."""

from _job import job

from pdesift.api.inputs import open_runs
from pdesift.core.storage import record
from workflow.lib.run_files import write_runs

with job(snakemake):
    files, options = list(snakemake.input.files), snakemake.params.options
    runs = open_runs(files, **options)
    settings = {"files": files, **options}
    write_runs([record(run, "settings", read=settings) for run in runs], snakemake.output[0])
