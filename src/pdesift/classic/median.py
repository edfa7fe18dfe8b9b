"""A running median over every cell: the simple alternative to `repair`, kept as a baseline."""

import numpy as np
import xarray as xr
from scipy.ndimage import median_filter

from pdesift.core.runs import names, require_plain_grid
from pdesift.core.settings import check_counts


def clean(run: xr.Dataset, *, width: int = 3) -> xr.Dataset:
    require_plain_grid(run)
    check_counts(width=width)

    def filtered(values: np.ndarray) -> np.ndarray:
        if np.iscomplexobj(values):
            return filtered(values.real) + 1j * filtered(values.imag)
        return np.where(np.isnan(values), np.nan, median_filter(values, width))

    return run.assign(
        {name: run[name].copy(data=filtered(run[name].values)) for name in names(run)}
    )
