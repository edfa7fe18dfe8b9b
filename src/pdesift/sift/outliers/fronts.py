"""Protect fronts: abrupt steps that are not outliers, and that no smooth refill can follow."""

import numpy as np

from pdesift.numerics.arrays import neighbours

# The least jump, as a share of the field's spread, that counts as a front.
FRONT_JUMP = 0.2


def on_front(
    values: np.ndarray, cells: np.ndarray, own: np.ndarray, miss: np.ndarray
) -> np.ndarray:
    """Return which cells lie on an abrupt step, between its two levels."""
    result = miss > FRONT_JUMP / 10
    cells, miss = cells[result], miss[result]
    around = neighbours(cells, values.shape, 1)
    before, after = values.take(around)
    own, jump = own.take(cells), np.abs(after - before)
    detour = (np.abs(own - before) + np.abs(own - after) - jump).max(axis=0)
    # A step has two sides, which a cell on the edge has not.
    jump *= (around != cells).all(axis=0) & (jump > FRONT_JUMP)
    on_step = (detour < 0.3 * miss) & (miss < jump.max(axis=0))
    if on_step.any():
        far_before, before, after, far_after = values.take(
            neighbours(cells[on_step], values.shape, 2)
        )
        bend = np.abs(far_after - far_before - (after - before))
        on_step[on_step] = (bend < 0.3 * jump[:, on_step]).any(axis=0)
    result[result] = on_step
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
