"""Which estimator the sampling of a run allows."""

from collections.abc import Sequence

import numpy as np
import xarray as xr

from pdesift.core.runs import dims, is_irregular, is_scattered, names
from pdesift.sift.outliers.gaps import find_holes
from pdesift.sift.weak_form.boxes import valid_boxes

# The weak form's tapers and the grid's repair need this many points along every axis.
SHORTEST_AXIS = 12
# A full grid gets a second opinion from the joint fit only if that takes seconds: up to the first
# number of cells, or up to the second if the equation does not hold everywhere.
COARSE_CELLS, MOST_CELLS = 6000, 26_000


def is_sparse(run: xr.Dataset) -> bool:
    """Whether the samples are scattered, or lie on a grid that is short or mostly missing."""
    if is_scattered(run):
        return True
    for name in names(run):
        values = run.variables[name].values
        if min(values.shape) < SHORTEST_AXIS:
            return True
        missing = np.isnan(values)
        if np.count_nonzero(missing) > missing.size / 2:
            # A grid that is mostly land can still be full elsewhere.
            holes = find_holes(missing)
            if holes is None or not valid_boxes(holes) or missing[~holes].mean() > 0.5:
                return True
    return False


def needs_joint_fit(run: xr.Dataset) -> bool:
    """Only the joint fit can also give each sample a weight of its own."""
    errors = (run.variables[name].values for name in names(run, "error"))
    return is_sparse(run) or any(np.nanmax(e) > np.nanmin(e) for e in errors)


def has_irregular_axis(runs: Sequence[xr.Dataset]) -> bool:
    return any(is_irregular(run.variables[dim].values) for run in runs for dim in dims(run))


def suits_joint_fit(runs: Sequence[xr.Dataset], most_cells: int) -> bool:
    """Whether full grids are real, in one space dimension, and no larger than this."""
    arrays = [run.variables[name].values for run in runs for name in names(run)]
    real = not any(map(np.iscomplexobj, arrays)) and not names(runs[0], "rate")
    return real and arrays[0].ndim == 2 and sum(a.size for a in arrays) <= most_cells
