"""One method on one corrupted run, in memory: what the workflow's stages do through files."""

import xarray as xr

from pdesift.cleaning.stage import denoise
from pdesift.core.result import Result
from pdesift.core.search import Search
from pdesift.library.stage import build_library
from pdesift.pipeline import Settings, stage_options
from pdesift.regression.stage import regress
from pdesift.studies.rates import split_rate_outliers, with_corrupted_rates


def run_trial(
    corrupted: xr.Dataset, search: Search, method: str, settings: Settings | None = None
) -> Result:
    """`pipeline.run_method`, for a run that may hold stored outliers for its time derivative."""
    options = stage_options(method, settings)
    run, outliers = split_rate_outliers(corrupted)
    run = with_corrupted_rates(denoise(run, **options["denoise"]), outliers, options["library"])
    result = regress(build_library([run], search, **options["library"]), **options["regress"])
    result.method = method
    return result
