"""Find patches that are offset as a whole.

They are smooth inside, so only the jumps around their rims show them.
"""

import numpy as np

from pdesift.numerics.arrays import part, window_sum

# A region with jumps all around is part of the field if it has at least this many cells per axis.
LARGE_REGION_SIDE = 11


def find_shifted_patches(smoothed: np.ndarray, least: float) -> np.ndarray:
    """Return the cells that are cut off from every large region by jumps higher than `least`.

    A front is a jump too, but it has a large region on each side.
    """
    rises = [np.abs(np.diff(smoothed, axis=axis)) for axis in range(smoothed.ndim)]
    if not all(_has_straight_jump(rise, axis, least) for axis, rise in enumerate(rises)):
        return np.zeros(smoothed.shape, bool)
    from scipy.ndimage import label  # slow to import, and seldom needed

    beside_jump = np.zeros(smoothed.shape, bool)
    for axis, rise in enumerate(rises):
        usual = (window_sum(np.sqrt(np.sqrt(rise)), 2) / 5**rise.ndim) ** 4
        jumps = rise > least + 2 * usual
        part(beside_jump, axis, 1)[...] |= jumps
        part(beside_jump, axis, None, -1)[...] |= jumps
    regions, _ = label(~beside_jump)
    large = np.bincount(regions.ravel()) >= LARGE_REGION_SIDE**smoothed.ndim
    large[0] = False
    in_large_region = large[regions]
    return (
        ~window_sum(in_large_region, 1)
        if in_large_region.mean() > 0.4
        else np.zeros_like(in_large_region)
    )


def _has_straight_jump(rise: np.ndarray, axis: int, least: float) -> bool:
    """Whether an abrupt step runs straight for four cells: a quick test that most data fails."""
    beside = np.maximum(part(rise, axis, None, -2), part(rise, axis, 2))
    steps = part(rise, axis, 1, -1) > 5 * beside + least
    across = (axis + 1) % rise.ndim
    for shift in (1, 2):
        steps = part(steps, across, shift) & part(steps, across, None, -shift)
    return bool(steps.any())
