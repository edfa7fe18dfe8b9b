"""Truncate the singular value decomposition: section 2.5 of the PDE-FIND supplement.

U = sum_k s_k a_k b_k'    is replaced by the sum of its first `rank` terms.
"""

import numpy as np
import xarray as xr

from pdesift.classic.low_rank import gram_spectrum, wide
from pdesift.core.errors import InputError
from pdesift.core.runs import names, require_plain_grid
from pdesift.core.settings import check_counts


def clean(run: xr.Dataset, *, rank: int | None = None) -> xr.Dataset:
    """Keep `rank` modes of each field and input, or those above the optimal hard threshold.

    This removes Gaussian noise, not outliers. Places and times that are missing altogether stay so.
    A field `u` gets the diagnostic `u_rank`.
    """
    require_plain_grid(run)
    check_counts(rank=rank)
    cleaned = run.copy()
    for name in names(run):
        matrix = run[name].values.reshape(len(run[name]), -1)
        missing = np.isnan(matrix)
        if not missing.any():
            result, kept = _truncated(matrix, rank)
        else:
            measured = np.ix_(~missing.all(axis=1), ~missing.all(axis=0))
            if missing[measured].any():
                raise InputError(
                    f"{name} has scattered missing cells, which the SVD cannot take: use the "
                    "method sift, or the cleaner rpca."
                )
            result = matrix.copy()
            result[measured], kept = _truncated(matrix[measured], rank)
        cleaned[name] = run[name].copy(data=result.reshape(run[name].shape))
        cleaned[f"{name}_rank"] = ((), kept, {"role": "diagnostic"})
    return cleaned


def optimal_rank(singular_values: np.ndarray, shape: tuple[int, ...]) -> int:
    """How many values pass Gavish and Donoho's (2014) threshold for noise of unknown size."""
    aspect = min(shape) / max(shape)
    multiple = 0.56 * aspect**3 - 0.95 * aspect**2 + 1.82 * aspect + 1.43
    return max(1, int(np.count_nonzero(singular_values > multiple * np.median(singular_values))))


def _truncated(matrix: np.ndarray, rank: int | None) -> tuple[np.ndarray, int]:
    values, vectors = gram_spectrum(wide(matrix))
    modes = vectors[:, : rank or optimal_rank(values, matrix.shape)]
    projected = modes @ (modes.conj().T @ wide(matrix))
    return projected if projected.shape == matrix.shape else projected.T, modes.shape[1]
