"""Check the equations found in a user's data, and write the result and its page."""

from pathlib import Path

from _job import job

from pdesift.api.discovery import Discovery
from pdesift.api.every_block import discovered_in_all
from pdesift.api.inputs import opened
from pdesift.core.origin import Origin
from pdesift.core.search import Search
from pdesift.core.storage import read_result, recorded
from pdesift.pipeline import Pipeline
from pdesift.reading.to_runs import tidy
from workflow.lib.run_files import read_runs

with job(snakemake):
    runs, cleaned = read_runs(snakemake.input.runs), read_runs(snakemake.input.cleaned)
    result, analysis = read_result(snakemake.input.result), snakemake.params.analysis
    pipeline, search = Pipeline(result.method, analysis["settings"]), Search(**analysis["search"])
    result = pipeline.follow_up(result, runs, cleaned, search)
    if recorded(runs[0], "large"):
        options = recorded(runs[0], "settings")["read"]
        _, large = tidy(opened(options.pop("files"), options), options)
        result, runs, cleaned = discovered_in_all((result, runs, cleaned), large, pipeline, search)
    origin = Origin(f"snakemake {snakemake.output.page}").reading(map(Path, snakemake.input.files))
    found = Discovery.of(result, runs, cleaned, origin)
    found.report(snakemake.output.page)
    found.to_json(snakemake.output.result)
    print(found)
