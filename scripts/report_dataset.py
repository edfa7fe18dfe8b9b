"""Check the equations found in a user's data, and write the result and its page."""

from _job import job
from _runs import read_runs

from pdesift.core.search import Search
from pdesift.core.storage import read_result
from pdesift.discovery import Discovery
from pdesift.pipeline import follow_up

with job(snakemake):
    runs, cleaned = read_runs(snakemake.input.runs), read_runs(snakemake.input.cleaned)
    result, recipe = read_result(snakemake.input.result), snakemake.params.recipe
    follow_up(result, cleaned, Search(**recipe.pop("search")), recipe)
    found = Discovery.of(result, runs, cleaned)
    found.report(snakemake.output.page)
    found.to_json(snakemake.output.result)
    print(found)
