"""Noise that an instrument cuts off at zero, which makes a dark background look too bright."""

import numpy as np

from pdesift.numerics.arrays import sample, window_sum
from pdesift.sift.measurement.noise import Differences, quantum

# At least this share of the cells is zero, and at most this share of those lies among only zeros.
LEAST_ZEROS, MOST_ENCLOSED = 0.02, 0.1


def cut_off_noise(values: np.ndarray) -> np.ndarray | None:
    """What each cell would have read below zero, on average. None if the zeros are the field's own.

    If a share p of the cells around it is zero, that is sigma (z + phi(z) / p) with Phi(z) = p.
    """
    some = sample(values)
    if np.iscomplexobj(values) or np.mean(some == 0) < LEAST_ZEROS or (values < 0).any():
        return None
    zero = values == 0
    shares = window_sum(zero.astype(np.float32), 2)[zero] / 5**values.ndim
    noise = Differences.of(values, ~zero).white_noise
    if np.mean(shares > 0.95) > MOST_ENCLOSED or not noise > 3 * quantum(some[some > 0]):
        return None
    from scipy.special import ndtri  # slow to import, and seldom needed

    shares = shares.clip(max=0.95)
    z, depths = ndtri(shares), np.zeros(values.shape)
    depths[zero] = noise * (z + np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi) / shares)
    return depths
