"""Noise that grows with the signal, as that of counts and of relative errors does.

Under one noise level for all, the peak of a field that is mostly zero would pass for outliers.
"""

import numpy as np
from scipy.optimize import isotonic_regression

from pdesift.numerics.arrays import NORMAL_MEDIAN

# The fewest samples whose median tells their noise.
LEAST_GROUP = 20
# n normal errors give the logarithm of their median size a variance of this over n.
MEDIAN_VARIANCE = 1.36
# Growth counts if it gains this much in chi-square, and is by this factor or more.
EVIDENT, LEAST_GROWTH = 25.0, 2.0
# No noise is taken to be under this share of the largest: a lone count is no outlier.
LEAST_SHARE = 0.3


def growing_noise(levels: np.ndarray, misses: np.ndarray, usual: float) -> np.ndarray | None:
    """Each sample's standard deviation, if it grows with the level beyond the `usual` one."""
    heights = np.abs(levels - np.clip(0, levels.min(), levels.max()))
    count = int(min(len(levels) / LEAST_GROUP, len(levels) ** 0.5))
    if count < 2:
        return None
    groups = np.array_split(np.argsort(heights), count)
    sizes = np.array([max(np.median(misses[group]) / NORMAL_MEDIAN, usual) for group in groups])
    logs = isotonic_regression(np.log(sizes)).x
    gain = len(levels) * logs.var() / MEDIAN_VARIANCE
    if gain < EVIDENT or np.ptp(logs) < np.log(LEAST_GROWTH):
        return None
    middles = [np.median(heights[group]) for group in groups]
    noise = np.interp(heights, middles, np.exp(logs).clip(LEAST_SHARE * np.exp(logs[-1])))
    # Too few samples lie above the last group's middle to tell: it grows on as that of counts.
    return noise * np.maximum(heights / middles[-1], 1) ** 0.5
