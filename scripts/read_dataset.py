"""Turn a user's files into tidy runs."""

from _job import job

from pdesift.api.inputs import opened
from pdesift.core.storage import record
from pdesift.reading.to_runs import tidy
from workflow.lib.run_files import write_runs

with job(snakemake):
    files, options = list(snakemake.input.files), snakemake.params.options
    runs, large = tidy(opened(files, options), options)
    runs = [record(run, "large", in_blocks=True) for run in runs] if large else runs
    settings = {"files": files, **options}
    write_runs([record(run, "settings", read=settings) for run in runs], snakemake.output[0])
