"""Find the measured points of data that was interpolated to a finer grid before it was saved.

The points between them add nothing, hide the noise, and damp short waves. Straight lines bend only
at the measured points, and cubic splines have fourth differences only there.
"""

import numpy as np

from pdesift.core.runs import is_even
from pdesift.numerics.arrays import quantum, scattered
from pdesift.reading.axes.coordinates import Axis

KINDS = {2: "straight lines", 4: "cubic splines"}
LINES = 12
FEWEST_KNOTS = 4
# A difference may be mere rounding if it is under this share of the largest.
NOTHING = 0.03
SINGLE = 2.0**-24  # the rounding of single precision


def measured_points(
    fields: list[np.ndarray], index: int, axis: Axis, notes: list[str]
) -> np.ndarray | None:
    """Their places along the axis with this index, or None if nothing was interpolated."""
    if len(axis) < 4 * FEWEST_KNOTS or not is_even(axis.points):
        return None
    lines = [_some_lines(values, index) for values in fields]
    for order, kind in KINDS.items():
        knots = _knots(lines[0], order)
        if not len(knots) or not all(np.array_equal(knots, _knots(o, order)) for o in lines[1:]):
            continue
        # An end that repeats its neighbour lies past the last sensor.
        ends = [e for e, n in ((0, 1), (len(axis) - 1, -2)) if np.any(lines[0][e] != lines[0][n])]
        kept = np.union1d(knots, np.array(ends, int))
        notes.append(
            f"Kept {len(kept)} of the {len(axis)} points along {axis.name}: the others were "
            f"interpolated between them by {kind}."
        )
        return kept
    return None


def _some_lines(values: np.ndarray, index: int) -> np.ndarray:
    """(point, line)"""
    lines = np.moveaxis(values.real, index, 0)
    places = np.unravel_index(scattered(lines[0].size, LINES), lines.shape[1:])
    return np.moveaxis(lines, 0, -1)[places].T


def _knots(lines: np.ndarray, order: int) -> np.ndarray:
    """The middles of the short runs of differences that do not vanish."""
    differences = np.nan_to_num(np.diff(lines, order, axis=0))
    sizes = np.abs(differences).max(axis=1)
    # A quick test that most data fails.
    if np.count_nonzero(sizes < NOTHING * sizes.max()) < len(sizes) / 8:
        return np.empty(0, int)
    rounding = 2**order * (quantum(lines) / 2 + SINGLE * np.nanmax(np.abs(lines)))
    sizes *= sizes > 1.01 * rounding
    starts, stops = np.flatnonzero(np.diff(sizes > 0, prepend=False, append=False)).reshape(-1, 2).T
    if len(starts) < FEWEST_KNOTS or (stops - starts).max() > order:
        return np.empty(0, int)
    # A jump or a kink of the field changes sign within its run, and one that moves is in few lines.
    turns = np.median(np.abs(np.add.reduceat(differences, starts)), axis=1)
    own = np.add.reduceat(sizes, starts)
    if np.median(turns) < max(2 * rounding, 0.05 * np.median(own)):
        return np.empty(0, int)
    knots = np.add.reduceat(sizes * np.arange(len(sizes)), starts) / own + order / 2
    if order == 4:  # The usual spline has no knot at the second point from each end.
        knots = np.r_[knots, 2 * knots[[0, -1]] - knots[[1, -2]]]
    return np.rint(knots[(knots > 1) & (knots < len(lines) - 2)]).astype(int)
