"""The magnitude of a complex signal in noise, as in MRI or an envelope, which reads too high.

If the noise's parts have the standard deviation s, a field u reads on average the mean of a Rice
distribution: s sqrt(pi / 2) where it is dark, and about u + s^2 / (2 u) where it is bright.
"""

import numpy as np

from pdesift.numerics.arrays import sample, window_sum
from pdesift.sift.measurement.noise import Differences

# In the dark: the mean over s, and the standard deviation over the mean.
FLOOR, SCATTER = (np.pi / 2) ** 0.5, (4 / np.pi - 1) ** 0.5
# Within 2% of s, the mean reading is this norm of the field and the floor.
NORM = 2.3
# At least this share of the cells is dark. The noise must be as described within the second share.
LEAST_DARK, TOLERANCE = 0.1, 0.15
# The mean reading is taken over this many cells to each side.
REACH = 3


def noise_floor(values: np.ndarray) -> np.ndarray | None:
    """By how much each cell reads too high. None unless the noise is that of a magnitude."""
    if np.iscomplexobj(values) or (values < 0).any():
        return None
    # A quick test that most data fails: the lowest values fall off as those of such noise do.
    some = np.sort(sample(values))
    lowest, low = (some[int(share * np.isfinite(some).sum())] for share in (0.005, LEAST_DARK))
    if not low / 20 < lowest < low / 2:
        return None
    known = ~np.isnan(values)
    counts = window_sum(known.astype(float), REACH).clip(1)
    means = window_sum(np.where(known, values, 0), REACH) / counts
    doubt = SCATTER / (2 * REACH + 1) ** (values.ndim / 2)
    dark = known & (means <= np.quantile(means[known], LEAST_DARK / 2) * (1 + 4 * doubt))
    floor, scatter = values[dark].mean(), values[dark].std()
    # Counts, and noise in proportion to the signal, can scatter alike in the dark, but they grow.
    bright = Differences.of(values, means > 3 * floor).white_noise
    expected = floor * np.array([SCATTER, 1 / FLOOR])
    if dark.mean() < LEAST_DARK or not np.allclose([scatter, bright], expected, TOLERANCE, 0):
        return None
    # Just above the floor, the chance error of a mean would stand for a large field.
    clear = means > floor * (1 + 2 * doubt)
    fields = floor * ((means / floor).clip(1) ** NORM - 1) ** (1 / NORM)
    return np.where(clear, means - fields, floor)
