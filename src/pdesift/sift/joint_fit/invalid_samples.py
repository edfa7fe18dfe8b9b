"""Samples that are no measurements. As on a grid, noise never repeats a value exactly."""

from collections.abc import Iterator

import numpy as np

from pdesift.numerics.arrays import quantum, window_sum
from pdesift.sift.joint_fit.samples import LEAST_NOISE, Samples
from pdesift.sift.joint_fit.smoother import Smoothed
from pdesift.sift.measurement.invalid import Invalid, frequent_values, reach_of_chance

# Within this many standard deviations of a limit, the samples that are left all err away from it.
NEAR = 2.0


def invalid_samples(samples: Samples, smoothed: Smoothed) -> Iterator[Invalid]:
    """For the samples of a single field. Without noise, a plateau is the field's own."""
    values, noise = samples.values, smoothed.smoothing.variance**0.5 * samples.errors
    typical = float(np.median(noise))
    if typical <= max(quantum(values), LEAST_NOISE * samples.spreads[0]):
        return
    for limit, side in frequent_values(values):
        near = (values == limit) | (side * (limit - smoothed.fitted) < NEAR * noise)
        # A floor of zero is where most quantities end by nature.
        if side and abs(limit) > typical and near.mean() < 0.5:
            yield Invalid(near, f"lie at or near {limit:.6g}, where they are clipped", clipped=True)
    if (stuck := _stuck(samples)).any():
        yield Invalid(stuck, "come from sensors that are stuck")


def _stuck(samples: Samples) -> np.ndarray:
    order = np.lexsort(samples.points)  # by place, then by time
    series = np.vstack([samples.values, samples.points[1:]])[:, order]
    repeats = np.r_[False, (np.diff(series) == 0).all(axis=0)]
    repeats &= (series[0] > series[0].min()) & (series[0] < series[0].max())
    stuck = np.zeros(len(samples), bool)
    if 0 < repeats.mean() < 0.5:
        reach = reach_of_chance(float(repeats.mean()), len(repeats))
        stuck[order] = window_sum(~window_sum(~repeats, reach), reach)
    return stuck
