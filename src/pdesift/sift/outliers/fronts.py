"""Protect fronts: abrupt steps that are not outliers, and that no smooth refill can follow."""

import numpy as np

from pdesift.numerics.arrays import neighbours

# The least jump, as a share of the field's spread, that counts as a front.
FRONT_JUMP = 0.2


def on_front(
    values: np.ndarray, cells: np.ndarray, own: np.ndarray, miss: np.ndarray
) -> np.ndarray:
    """Return which cells lie on an abrupt step, between its two levels.

    The step is sought in `values`. The cells' own values come from the array `own`, and `miss` is
    how far each is from its prediction.
    """
    # Lying between the neighbours along the last axis is a quick test that most outliers fail.
    left, right = (values.take(cells + step, mode="clip") for step in (-1, 1))
    own = own.take(cells)
    result = (miss > FRONT_JUMP / 10) & (_detour(own, left, right) < 0.3 * miss)
    if not len(kept := np.flatnonzero(result)):
        return result
    cells, own, miss = cells[kept], own[kept], miss[kept]
    around = neighbours(cells, values.shape, 2)
    far_before, before, after, far_after = values.take(around)
    jump, beside = np.abs(after - before), np.abs(far_after - after) + np.abs(before - far_before)
    # A step has two sides, which a cell on the edge has not.
    jump *= (around[1] != cells) & (around[2] != cells) & (jump > FRONT_JUMP)
    between = _detour(own, before, after).max(axis=0) < 0.3 * miss
    result[kept] = between & (miss < jump.max(axis=0)) & (beside < 0.3 * jump).any(axis=0)
    return result


def _detour(own: np.ndarray, before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """Zero where a value lies between the two others."""
    return np.abs(own - before) + np.abs(own - after) - np.abs(after - before)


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
