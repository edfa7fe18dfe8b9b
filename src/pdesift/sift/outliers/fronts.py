"""Protect fronts: abrupt steps that are not outliers, and that no smooth refill can follow."""

from math import prod

import numpy as np

from pdesift.numerics.arrays import neighbours

# The least jump, as a share of the field's spread, that counts as a front.
FRONT_JUMP = 0.2


def on_front(
    values: np.ndarray, cells: np.ndarray, own: np.ndarray, miss: np.ndarray
) -> np.ndarray:
    """Return which cells lie on an abrupt step, between its two levels."""
    jumps = np.zeros(len(cells), np.float32)
    for axis in range(values.ndim):
        stride = prod(values.shape[axis + 1 :])
        across = values.take(cells + stride, mode="clip") - values.take(cells - stride, mode="clip")
        np.maximum(jumps, np.abs(across), out=jumps)
    result = (jumps > FRONT_JUMP) & (miss > FRONT_JUMP / 10) & (miss < jumps)
    far_before, before, after, far_after = values.take(neighbours(cells[result], values.shape, 2))
    own, jump = own.take(cells[result]), np.abs(after - before)
    step = (jump > FRONT_JUMP) & (np.abs(far_after - far_before - (after - before)) < 0.3 * jump)
    detour = np.abs(own - before) + np.abs(own - after) - jump
    result[result] = step.any(axis=0) & (detour.max(axis=0) < 0.3 * miss[result])
    return result


def limit_overshoot(values: np.ndarray, cells: np.ndarray, flagged: np.ndarray) -> None:
    """Clip refills to about the range of their good neighbours, as they ring beside a jump."""
    if not len(cells) or np.iscomplexobj(values):
        return
    around = neighbours(cells, values.shape, 3).reshape(-1, len(cells))
    good = ~flagged.take(around)
    enough = good.mean(axis=0) >= 0.4
    near, good, cells = values.take(around[:, enough]), good[:, enough], cells[enough]
    low, high = near.min(0, where=good, initial=np.inf), near.max(0, where=good, initial=-np.inf)
    room = 0.3 * (high - low)
    values.reshape(-1)[cells] = np.clip(values.take(cells), low - room, high + room)
