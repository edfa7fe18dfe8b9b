"""Turn a user's files into tidy runs."""

from _job import job

from pdesift.core.storage import record
from pdesift.reading.files import read
from pdesift.reading.to_runs import as_runs
from workflow.lib.run_files import write_runs

with job(snakemake):
    files, options = list(snakemake.input), snakemake.params.options
    data = [read(file, **options) for file in files]
    runs = as_runs(data, var=options.get("var"), time=options.get("time"))
    settings = {"files": files, **options}
    write_runs([record(run, "settings", read=settings) for run in runs], snakemake.output[0])
