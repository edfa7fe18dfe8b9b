"""Regions that cannot be refilled: large holes, fixed obstacles and dead sensors."""

import numpy as np

from pdesift.numerics.arrays import window_sum

# A gap is a hole if it holds a box that reaches this far from a cell along every axis...
HOLE_REACH = 4
# ...or, if it lasts the whole run, along every space axis.
OBSTACLE_REACH = 1


def find_holes(missing: np.ndarray) -> np.ndarray | None:
    """The missing cells that are too far from measured ones to be guessed, if there are any."""
    if not missing.any():
        return None
    always = np.asarray(missing.all(axis=0))
    holes = _wide_parts(missing, HOLE_REACH) | _wide_parts(always, OBSTACLE_REACH)
    return holes if holes.any() else None


def _wide_parts(missing: np.ndarray, reach: int) -> np.ndarray:
    # Sums of booleans are logical ors: this erodes, then grows back over the rim.
    cores = ~window_sum(~missing, reach)
    return missing & window_sum(cores, reach + 2) if cores.any() else cores


def dead_lines(values: np.ndarray, axis: int) -> np.ndarray:
    """Positions along an axis where the signal drops abruptly to almost nothing.

    A field may well be quiet in places, but it gets there smoothly or by a front that moves. A
    scanner that has run off its target is quiet from one line to the next, at all times.
    """
    lines = np.moveaxis(_thinned(values, axis), axis, 0).reshape(values.shape[axis], -1)
    known = ~np.isnan(lines)
    lines = np.where(known, lines, 0)
    lines = known * (lines - (lines.sum(axis=1) / np.maximum(known.sum(axis=1), 1))[:, None])
    activity = np.linalg.norm(lines, axis=1)
    dead = np.zeros(len(lines), bool)
    for step in (1, -1):
        view, level, marks = lines[::step], activity[::step], dead[::step]
        for last in np.flatnonzero(level[3:-2] > 3 * np.maximum(level[4:-1], level[5:])) + 3:
            miss_before, miss = np.linalg.norm(
                np.diff(view[last - 2 : last + 2], 2, axis=0), axis=1
            )
            if miss > 3 * miss_before and level[last] > 0.3 * np.median(level):
                quiet = level[last + 1 :] < level[last] / 3
                marks[last + 1 :] |= np.logical_and.accumulate(quiet)
    # Lines without any measurement are missing, not dead. If a quarter of the lines are quiet,
    # that is taken to be the field itself.
    dead &= known.any(axis=1)
    return np.flatnonzero(dead & (dead.mean() < 0.25))


def _thinned(values: np.ndarray, axis: int) -> np.ndarray:
    """Every line along the axis, at no more than some hundreds of places across it."""
    across = 64 if values.ndim == 2 else 12
    steps = [
        slice(None, None, 1 if a == axis else max(1, n // across))
        for a, n in enumerate(values.shape)
    ]
    return values[tuple(steps)]
