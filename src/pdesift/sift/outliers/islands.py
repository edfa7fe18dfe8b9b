"""Patches that are shifted as a whole. Being smooth inside, only their rims give them away."""

import numpy as np

from pdesift.numerics.arrays import part, window_sum

# A region with cliffs all around is part of the field if it has at least this many cells per axis.
MAINLAND_SIDE = 11


def find_islands(smoothed: np.ndarray, least: float) -> np.ndarray:
    """Cells that cliffs higher than `least` cut off from every large region.

    A front is a cliff too, but it has a large region on each side.
    """
    rises = [np.abs(np.diff(smoothed, axis=axis)) for axis in range(smoothed.ndim)]
    if not all(_has_wall(rise, axis, least) for axis, rise in enumerate(rises)):
        return np.zeros(smoothed.shape, bool)
    from scipy.ndimage import label  # slow to import, and seldom needed

    shore = np.zeros(smoothed.shape, bool)
    for axis, rise in enumerate(rises):
        usual = (window_sum(np.sqrt(np.sqrt(rise)), 2) / 5**rise.ndim) ** 4
        cliffs = rise > least + 2 * usual
        part(shore, axis, 1)[...] |= cliffs
        part(shore, axis, None, -1)[...] |= cliffs
    regions, _ = label(~shore)
    large = np.bincount(regions.ravel()) >= MAINLAND_SIDE**smoothed.ndim
    large[0] = False
    mainland = large[regions]
    return ~window_sum(mainland, 1) if mainland.mean() > 0.4 else np.zeros_like(mainland)


def _has_wall(rise: np.ndarray, axis: int, least: float) -> bool:
    """Whether an abrupt step runs straight for four cells: a quick test that most data fails."""
    beside = np.maximum(part(rise, axis, None, -2), part(rise, axis, 2))
    steps = part(rise, axis, 1, -1) > 5 * beside + least
    across = (axis + 1) % rise.ndim
    for shift in (1, 2):
        steps = part(steps, across, shift) & part(steps, across, None, -shift)
    return bool(steps.any())
