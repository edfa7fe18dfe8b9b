"""Turn one of a user's files into a tidy run."""

from _job import job

from pdesift.core.storage import record, write
from pdesift.reading.files import read
from pdesift.reading.runs import as_runs

with job(snakemake):
    options = snakemake.params.options
    data = read(snakemake.input[0], **options)
    (run,) = as_runs(data, var=options.get("var"), time=options.get("time"))
    source = {"file": snakemake.input[0], **options}
    write(record(run, "settings", read=source), snakemake.output[0])
