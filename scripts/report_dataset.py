"""Check the equations found in a user's data, and write the result and its page."""

from _job import job

from pdesift.core.storage import read, read_result
from pdesift.discovery import Discovery

with job(snakemake):
    runs, cleaned = ([read(path) for path in snakemake.input[key]] for key in ("runs", "cleaned"))
    found = Discovery.of(read_result(snakemake.input.result), runs, cleaned)
    found.report(snakemake.output.page)
    found.to_json(snakemake.output.result)
    print(found)
