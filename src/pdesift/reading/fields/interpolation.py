"""Find the measured points of data that was interpolated to a finer grid before it was saved.

The points between them add nothing, hide the noise, and damp short waves. Straight lines bend only
at the measured points, cubic splines have fourth differences only there, and copies of the nearest
sensor jump only midway between them.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.core.runs import is_even, spacing
from pdesift.numerics.arrays import quantum, sample_lines
from pdesift.reading.axes.coordinates import Axis
from pdesift.reading.notes import notes_of

KINDS = {2: "straight lines", 4: "cubic splines"}
LINES = 12
FEWEST_KNOTS = 4
# Interpolation leaves at least the second share of the differences under the first of the largest.
NOTHING, LEAST_SHARE = 0.03, 0.125
SINGLE = 2.0**-24  # the rounding of single precision
CAUSE = "the others were interpolated between them"


def measured_points(
    fields: list[np.ndarray], index: int, axis: Axis, notes: list[str]
) -> tuple[np.ndarray, np.ndarray] | None:
    """Their indices and coordinates on the axis with this index. None if all were measured."""
    if len(axis) < 4 * FEWEST_KNOTS or not is_even(axis.points):
        return None
    lines = [sample_lines(values.real, index, LINES).T for values in fields]

    def note(kept: np.ndarray, kind: str) -> None:
        notes.append(
            f"Kept {len(kept)} of the {len(axis)} points along {axis.name}: {CAUSE} by {kind}."
        )

    # Frames that repeat are a flaw of the instrument, which the repair deals with.
    if index and len(places := _copied(np.hstack(lines))):
        note(places, "the nearest value")
        kept = np.rint(places).astype(int)
        return kept, axis.points[0] + places * spacing(axis.points)
    for order, kind in KINDS.items():
        knots = _knots(lines[0], order)
        if not len(knots) or not all(np.array_equal(knots, _knots(o, order)) for o in lines[1:]):
            continue
        # An end that repeats its neighbour lies past the last sensor.
        ends = [e for e, n in ((0, 1), (len(axis) - 1, -2)) if np.any(lines[0][e] != lines[0][n])]
        kept = np.union1d(knots, np.array(ends, int))
        note(kept, kind)
        return kept, axis.points[kept]
    return None


@contextmanager
def naming_dropped_points(runs: Sequence[xr.Dataset]) -> Iterator[None]:
    """A refusal for too few or uneven points would puzzle a user whose file has a fine grid."""
    try:
        yield
    except InputError as error:
        notes = [note for note in notes_of(runs[0]) if CAUSE in note]
        error.args = (" ".join([str(error), *notes]),)
        raise


def _copied(lines: np.ndarray) -> np.ndarray:
    """The fractional places of evenly spaced sensors, if each point repeats the nearest one."""
    steps = np.diff(lines, axis=0)
    jumps = np.flatnonzero(np.fmax.reduce(np.abs(steps), axis=1)) + 0.5
    if not 2 * FEWEST_KNOTS <= len(jumps) <= (1 - LEAST_SHARE) * len(steps):
        return np.empty(0)
    step, first = np.polyfit(np.arange(len(jumps)), jumps, 1)
    places = first + step * (np.arange(len(jumps) + 1) - 0.5)
    # Each jump lies within half a cell of its true place, and a fit to few of them adds to that.
    even = np.abs(places[:-1] + step / 2 - jumps).max() < 0.75
    whole = places[0] < step and places[-1] > len(steps) - step
    # The steps of a staircase rise in proportion. Measured ones differ independently.
    measured = np.linalg.matrix_rank(np.nan_to_num(steps), rtol=1e3 * SINGLE) >= FEWEST_KNOTS
    # What was cut off the ends, such as a pole, must not come back.
    inside = (places > -0.5) & (places < len(steps) + 0.5)
    return places[inside] if even and whole and measured else np.empty(0)


def _knots(lines: np.ndarray, order: int) -> np.ndarray:
    """The middles of the short runs of differences that do not vanish."""
    none, differences = np.empty(0, int), np.diff(lines, order, axis=0)
    sizes = np.fmax.reduce(np.abs(differences), axis=1)
    # A quick test that most data fails. So does any with a missing frame or sensor, which is NaN.
    if np.count_nonzero(sizes < NOTHING * sizes.max()) < LEAST_SHARE * len(sizes):
        return none
    rounding = 2**order * (quantum(lines) / 2 + SINGLE * np.nanmax(np.abs(lines)))
    sizes *= sizes > rounding
    starts, stops = np.flatnonzero(np.diff(sizes > 0, prepend=False, append=False)).reshape(-1, 2).T
    if len(starts) < FEWEST_KNOTS or (stops - starts).max() > order:
        return none
    turns, own = np.add.reduceat(np.nan_to_num(differences), starts), np.add.reduceat(sizes, starts)
    # A step of the field turns back within its run, and a kink that moves is in few lines.
    if np.median(np.abs(turns)) < max(2 * rounding, NOTHING * np.median(own)):
        return none
    # Where a source is switched, all lines turn in proportion. Measured ones turn independently.
    if np.linalg.matrix_rank(turns, tol=rounding * np.sqrt(turns.shape).sum()) < FEWEST_KNOTS:
        return none
    knots = np.add.reduceat(sizes * np.arange(len(sizes)), starts) / own + order / 2
    if order == 4:  # The usual spline has no knot at the second point from each end.
        knots = np.r_[knots, 2 * knots[[0, -1]] - knots[[1, -2]]]
    return np.rint(knots[(knots > 1) & (knots < len(lines) - 2)]).astype(int)
