"""Sensors, scan lines and frames that fail as a whole: dead, or at odds with their neighbours."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pdesift.numerics.arrays import middle
from pdesift.sift.thresholds import FAINTEST, FAULTY

# More adjacent lines than this are a feature of the field.
MOST_ADJACENT = 2
# What is usual is read from so many lines to each side.
AROUND = 10


def faulty_lines(values: np.ndarray, axis: int, coordinate: np.ndarray) -> np.ndarray:
    """Positions along an axis where the field departs from its neighbours most of the time.

    A front or a peak does so too, but it leaves the lines beside it rough when it is taken out.
    """
    if len(coordinate) < 2 * AROUND:
        return np.empty(0, int)
    # Plain differences at fewer places are quicker, and rule out most data.
    few = _lines(values, axis, 3)
    misses, larger = _quantiles(np.diff(few, 4, axis=0)) / 70**0.5
    if misses.max() < 0.7 * FAULTY * (middle(larger) + FAINTEST * few.std()):
        return np.empty(0, int)
    lines = _lines(values, axis)
    known = np.isfinite(lines).mean(axis=1) > 0.5
    if known.sum() < 2 * AROUND:
        return np.empty(0, int)
    faint = FAINTEST * np.nanstd(lines)
    good, (misses, larger) = known, _misses(lines, coordinate, known)
    # A faulty line spoils its neighbours' predictions, so only the worst of them goes each time.
    for _ in range(MOST_ADJACENT + 1):
        usual = np.median(_around(larger, AROUND), axis=1) + faint
        worst = good & (misses >= _around(misses * good, 2).max(axis=1)) & (misses > FAULTY * usual)
        if not worst.any():
            break
        good = good & ~worst
        misses, larger = _misses(lines, coordinate, good)
    suspects, faulty = np.flatnonzero(known & ~good & (misses > FAULTY * usual)), list[int]()
    for group in np.split(suspects, np.flatnonzero(np.diff(suspects) > 1) + 1):
        if 0 < len(group) <= MOST_ADJACENT and group[0] > 0 and group[-1] < len(good) - 1:
            sides = [group[0] - 1, group[-1] + 1]
            smooth = np.maximum(FAULTY / 2 * usual[sides], misses[group].max() / FAULTY / 1.5)
            faulty += group.tolist() if (misses[sides] < smooth).all() else []
    return np.array(faulty, int)


def _around(values: np.ndarray, reach: int) -> np.ndarray:
    return sliding_window_view(np.pad(values, reach, "reflect"), 2 * reach + 1)


def _misses(lines: np.ndarray, coordinate: np.ndarray, good: np.ndarray) -> np.ndarray:
    """How far each line is from a cubic through the four nearest other good ones."""
    places, own = np.flatnonzero(good), np.arange(len(good))
    first = np.clip(np.searchsorted(places, own) - 2, 0, len(places) - 4 - good)
    others = first[:, None] + np.arange(4)
    others = places[others + (good[:, None] & (places[others] >= own[:, None]))]
    # Lagrange's weights.
    nodes, same = coordinate[others][:, None, :], np.eye(4, dtype=bool)
    apart = np.where(same, 1, nodes.swapaxes(1, 2) - nodes)
    weights = np.where(same, 1, (coordinate[:, None, None] - nodes) / apart).prod(axis=2)
    quantiles = _quantiles(lines - (weights[:, None, :] @ lines[others])[:, 0])
    return np.asarray(quantiles / np.sqrt(1 + np.sum(weights**2, axis=1)))


def _quantiles(errors: np.ndarray) -> np.ndarray:
    """Each line's median and upper quartile. Outliers raise the second long before the first."""
    sizes = np.sort(np.abs(errors), axis=1)
    places = np.isfinite(sizes).sum(axis=1) * np.array([[2], [3]]) // 4
    return np.nan_to_num(sizes[np.arange(len(sizes)), places])


def dead_lines(values: np.ndarray, axis: int) -> np.ndarray:
    """Positions along an axis where the signal drops abruptly to almost nothing.

    A field may well be quiet in places, but it gets there smoothly or by a front that moves. A
    scanner that has run off its target is quiet from one line to the next, at all times.
    """
    lines = _lines(values, axis)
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
            # Outliers make a quiet line look active too, but unlike the lines before it.
            overlaps = np.abs(np.vecdot(view[last - 2 : last], view[last - 1 : last + 1]))
            alive = (overlaps > 0.5 * level[last - 2 : last] * level[last - 1 : last + 1]).all()
            if alive and miss > 3 * miss_before and level[last] > 0.3 * np.median(level):
                quiet = level[last + 1 :] < level[last] / 3
                marks[last + 1 :] |= np.logical_and.accumulate(quiet)
    # Lines without any measurement are missing, not dead. If a quarter of the lines are quiet,
    # that is taken to be the field itself.
    dead &= known.any(axis=1)
    return np.flatnonzero(dead & (dead.mean() < 0.25))


def _lines(values: np.ndarray, axis: int, fewer: int = 1) -> np.ndarray:
    """Every line along the axis, at no more than some hundreds of places across it."""
    across = (64 if values.ndim == 2 else 12) // fewer
    steps = [
        slice(None, None, 1 if a == axis else max(1, n // across))
        for a, n in enumerate(values.shape)
    ]
    return np.moveaxis(values[tuple(steps)], axis, 0).reshape(values.shape[axis], -1)
