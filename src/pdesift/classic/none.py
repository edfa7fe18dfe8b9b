"""No cleaning, for the baselines that regress on the data as it is."""

import xarray as xr


def clean(run: xr.Dataset) -> xr.Dataset:
    return run
