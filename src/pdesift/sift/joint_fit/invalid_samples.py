"""Samples that are no measurements. As on a grid, noise never repeats a value exactly."""

import numpy as np

from pdesift.numerics.arrays import quantum, window_sum
from pdesift.sift.joint_fit.samples import LEAST_NOISE, Samples
from pdesift.sift.joint_fit.smoother import Smoothed
from pdesift.sift.measurement.invalid import Invalid, frequent_values, is_a_limit, reach_of_chance

# Within this many standard deviations of a limit, the samples that are left all err away from it.
NEAR = 2.0
# A place on the edge is held at set values if this share of its samples repeat the one before.
HELD = 0.9
# No equation can be tested on fewer.
FEWEST_PLACES = 3


def invalid_samples(samples: Samples, smoothed: Smoothed) -> list[Invalid]:
    """For the samples of a single field. Without noise, a plateau is the field's own."""
    values, noise = samples.values, smoothed.smoothing.variance**0.5 * samples.errors
    typical, distinct = float(np.median(noise)), np.unique(values)
    spread = float(np.subtract(*np.quantile(distinct, [0.75, 0.25])))
    if len(distinct) == len(values) or typical <= max(quantum(distinct), LEAST_NOISE * spread):
        return []
    places = np.unique(samples.points[1:], axis=1, return_inverse=True)[1].ravel()
    order, repeats = np.lexsort([samples.points[0], places]), np.zeros(len(values), bool)
    repeats[order[1:]] = (np.diff(values[order]) == 0) & (np.diff(places[order]) == 0)
    edge = np.any([(axis == axis.min()) | (axis == axis.max()) for axis in samples.points[1:]], 0)
    left = ~(edge & (np.bincount(places, repeats) > HELD * np.bincount(places))[places])
    found, dropped = [], np.zeros(len(values), bool)
    for limit, side in frequent_values(values[left]):
        near = left & ((values == limit) | (side * (limit - smoothed.fitted) < NEAR * noise))
        if side and is_a_limit(limit, near, typical):
            found.append(Invalid(near, f"are clipped at {limit:.6g}, or nearly so", clipped=True))
            dropped |= near
    repeats &= left & ~dropped & ~_is_shared(values, places)
    if (stuck := _in_long_runs(repeats, order)).any():
        found.append(Invalid(stuck, "come from sensors that are stuck"))
    return found if len(np.unique(places[~dropped & ~stuck])) >= FEWEST_PLACES else []


def _is_shared(values: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Whether a sample has the least or the largest value, along with other places."""
    ends = (values == end for end in (values.min(), values.max()))
    return np.asarray(np.any([end & (np.ptp(places[end]) > 0) for end in ends], axis=0))


def _in_long_runs(repeats: np.ndarray, order: np.ndarray) -> np.ndarray:
    """Those that are longer than chance allows, each with the value that it repeats."""
    found = np.zeros(len(repeats), bool)
    if 0 < repeats.mean() < 0.5:
        reach = reach_of_chance(float(repeats.mean()), len(repeats))
        runs = window_sum(~window_sum(~repeats[order], reach), reach)
        found[order] = runs | np.roll(runs, -1)
    return found
