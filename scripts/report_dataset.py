"""Check the equations found in a user's data, and write the result and its page."""

from pathlib import Path

from _job import job

from pdesift.api.discovery import Discovery
from pdesift.core.origin import Origin
from pdesift.core.search import Search
from pdesift.core.storage import read_result
from pdesift.pipeline import Pipeline
from workflow.lib.run_files import read_runs

with job(snakemake):
    runs, cleaned = read_runs(snakemake.input.runs), read_runs(snakemake.input.cleaned)
    result, analysis = read_result(snakemake.input.result), snakemake.params.analysis
    pipeline = Pipeline(result.method, analysis["settings"])
    result = pipeline.follow_up(result, runs, cleaned, Search(**analysis["search"]))
    origin = Origin(f"snakemake {snakemake.output.page}").reading(map(Path, snakemake.input.files))
    found = Discovery.of(result, runs, cleaned, origin)
    found.report(snakemake.output.page)
    found.to_json(snakemake.output.result)
    print(found)
