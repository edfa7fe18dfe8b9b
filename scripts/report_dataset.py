"""Check the equations found in a user's data, and write the result and its page."""

from _job import job
from _runs import read_runs

from pdesift.api.discovery import Discovery
from pdesift.core.search import Search
from pdesift.core.storage import read_result
from pdesift.pipeline import Pipeline

with job(snakemake):
    runs, cleaned = read_runs(snakemake.input.runs), read_runs(snakemake.input.cleaned)
    result, recipe = read_result(snakemake.input.result), snakemake.params.recipe
    search = Search(**recipe.pop("search"))
    Pipeline(result.method, recipe).follow_up(result, cleaned, search)
    found = Discovery.of(result, runs, cleaned)
    found.report(snakemake.output.page)
    found.to_json(snakemake.output.result)
    print(found)
