"""Which estimator the sampling of a run allows."""

import numpy as np
import xarray as xr

from pdesift.core.runs import is_scattered, names
from pdesift.sift.outliers.gaps import find_holes
from pdesift.sift.weak_form.boxes import valid_boxes

# The weak form's tapers and the grid's repair need this many points along every axis.
SHORTEST_AXIS = 12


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
