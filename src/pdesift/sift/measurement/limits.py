"""Values that an instrument cut off at a limit. What they would have read lies beyond it.

If the field is z standard deviations of the noise beyond the limit, a share p = Phi(z) of the
cells is cut off, and those would have read z + phi(z) / p beyond it on average. Leaving them out
would keep only the noise that points the other way.
"""

import numpy as np

from pdesift.numerics.arrays import quantum, sample, window_sum
from pdesift.sift.measurement.noise import Differences

# At least this share of the cells is zero, and at most this share of those lies among only zeros.
LEAST_ZEROS, MOST_ENCLOSED = 0.02, 0.1
# A larger share of cells that are cut off tells nothing more of the field.
NEARLY_ALL = 0.95


def cut_off_noise(values: np.ndarray) -> np.ndarray | None:
    """What each cell would have read below zero. None if the zeros are the field's own."""
    some = sample(values)
    if np.iscomplexobj(values) or np.mean(some == 0) < LEAST_ZEROS or (values < 0).any():
        return None
    zero = values == 0
    shares, noise = _shares(zero), Differences.of(values, ~zero).white_noise
    if np.mean(shares > NEARLY_ALL) > MOST_ENCLOSED or not noise > 3 * quantum(some[some > 0]):
        return None
    depths = np.zeros(values.shape)
    depths[zero] = noise * _mean_excess(shares, -np.inf)
    return depths


def unclipped(measured: np.ndarray, refilled: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """The values of the clipped `cells`: beyond the limit, and at least as far as their refills."""
    limit = measured[cells][0]
    outward = Differences.of(measured, ~cells).white_noise * np.sign(limit - np.nanmedian(refilled))
    if not outward:
        return refilled[cells]
    return limit + outward * _mean_excess(_shares(cells), (refilled[cells] - limit) / outward)


def _shares(cut: np.ndarray) -> np.ndarray:
    return window_sum(cut.astype(np.float32), 2)[cut] / 5**cut.ndim


def _mean_excess(shares: np.ndarray, least: np.ndarray | float) -> np.ndarray:
    from scipy.special import ndtr, ndtri  # slow to import, and seldom needed

    z = np.maximum(ndtri(shares.clip(max=NEARLY_ALL)), least)
    return np.asarray(z + np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi) / ndtr(z))
