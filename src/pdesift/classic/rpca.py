"""Robust PCA, U = Z + E1: Algorithm 1 of Li, Sun, Zhao and Lehman (AAAI 2020).

    minimise |Z|_* + lambda2 |E1|_1  subject to  Z + E1 = U

`low_rank` holds the iteration.
"""

import numpy as np
import xarray as xr

from pdesift.classic.low_rank import LowRankPlusSparse
from pdesift.core.progress import track
from pdesift.core.runs import names, require_plain_grid
from pdesift.core.settings import check_counts, check_flags, check_numbers

# A missing cell is filled only if, along every axis, a measured one lies within this many steps.
FILL_REACH = 2


def clean(
    run: xr.Dataset,
    *,
    sparsity: float = 2.0,
    growth: float = 1.1,
    tolerance: float = 1e-5,
    max_iterations: int = 500,
    as_printed: bool = False,
) -> xr.Dataset:
    """Replace each field and input by the low-rank part of its time-by-space matrix.

    The paper's lambda2 is `sparsity / sqrt(longer side)` and its rho is `growth`. A field `u` gets
    the diagnostics `u_sparse` (E1) and `u_history` (the relative residual of each iteration, with
    the attributes `converged` and `rank`).

    `as_printed` turns off three departures from the paper: the median is not subtracted first, the
    multiplier starts at U / J(U), and the singular values are exact.
    """
    require_plain_grid(run)
    check_numbers(sparsity=sparsity, tolerance=tolerance)
    check_numbers(growth=growth, above=1)
    check_counts(max_iterations=max_iterations)
    check_flags(as_printed=as_printed)
    cleaned = run.copy()
    for name in names(run):
        values = run[name].values
        offset = 0.0 if as_printed else _median(values)
        matrix = (values - offset).reshape(len(values), -1)
        splitting = LowRankPlusSparse(matrix, sparsity, growth, as_printed)
        history = []
        for _ in track(range(max_iterations), f"Robust PCA of {name}"):
            history.append(splitting.step())
            if history[-1] < tolerance:
                break
        low_rank = np.ascontiguousarray(splitting.low_rank).reshape(values.shape) + offset
        if splitting.missing is not None:
            low_rank[~_near_measured(~np.isnan(values))] = np.nan
        cleaned[name] = run[name].copy(data=low_rank)
        diagnostic: dict[str, object] = {"role": "diagnostic"}
        sparse = splitting.sparse.reshape(values.shape)
        cleaned[f"{name}_sparse"] = (run[name].dims, sparse, diagnostic)
        rank = len(splitting.thresholding.singular_values)
        outcome = {"converged": int(history[-1] < tolerance), "rank": rank}
        cleaned[f"{name}_history"] = (f"{name}_iteration", history, diagnostic | outcome)
    return cleaned


def _median(values: np.ndarray) -> complex:
    """Return the background level. A large one, as in kelvin, would use up the tolerance."""
    level = np.nanmedian(values.real)
    return level + 1j * np.nanmedian(values.imag) if np.iscomplexobj(values) else level


def _near_measured(measured: np.ndarray) -> np.ndarray:
    """Return the cells that low rank can fill: scattered gaps, but no obstacle or lost frame."""
    from scipy.ndimage import maximum_filter1d

    near = [maximum_filter1d(measured, 2 * FILL_REACH + 1, axis) for axis in range(measured.ndim)]
    return np.all(near, axis=0)
