"""One method on one corrupted run, in memory: what the workflow's stages do through files."""

import xarray as xr

from pdesift.core.result import Result
from pdesift.core.search import Search
from pdesift.pipeline import Pipeline
from workflow.lib.studies.rates import split_rate_outliers, with_corrupted_rates


def run_trial(pipeline: Pipeline, corrupted: xr.Dataset, search: Search) -> Result:
    """The result for a run that may hold stored outliers for its time derivative."""
    run, outliers = split_rate_outliers(corrupted)
    (cleaned,) = pipeline.clean([run])
    cleaned = with_corrupted_rates(cleaned, outliers, pipeline.options["library"])
    return pipeline.solve([cleaned], search)
