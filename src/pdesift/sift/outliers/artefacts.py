"""Refill local artefacts, such as a bubble, a shadow or a burst of interference.

Their cells agree with each other, so repair cannot tell them from a sharp feature of the field, and
leaves them alone. Only an equation can: it fits far better once an artefact is smoothed over, and
worse once a true feature is.
"""

from collections.abc import Sequence

import numpy as np
import xarray as xr

from pdesift.core.progress import track
from pdesift.core.runs import dims, names
from pdesift.numerics.robust_smoothing import smooth_part
from pdesift.numerics.tiles import split, tile_counts, whole, widened
from pdesift.sift.thresholds import ARTEFACT, MOST_ARTEFACTS

# The work on a tile grows faster than its cells. That on more data than this takes too long.
TILE_CELLS, TILE_SIDE, OVERLAP = 150_000, 400, 16
MOST_CELLS = 1_000_000


def without_artefacts(runs: Sequence[xr.Dataset]) -> tuple[list[xr.Dataset], float] | None:
    """The refilled runs, and the largest share of a field's cells that changed, if any did."""
    if sum(run.variables[name].size for run in runs for name in names(run)) > MOST_CELLS:
        return None
    refilled, shares = [run.copy() for run in runs], [0.0]
    for run in refilled:
        coordinates = [run.variables[dim].values for dim in dims(run)]
        for name in names(run, "field"):
            values, changed = _refilled(run.variables[name].values, coordinates)
            run[name] = run.variables[name].copy(data=values)
            shares.append(float(changed.mean()))
    return (refilled, max(shares)) if 0 < max(shares) <= MOST_ARTEFACTS else None


def _refilled(
    values: np.ndarray, coordinates: Sequence[np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    refilled, changed = values.copy(), np.zeros(values.shape, bool)
    tiles = split(whole(values.shape), tile_counts(values.shape, TILE_CELLS, TILE_SIDE))
    for tile in track(tiles, "Looking for artefacts"):
        wide, inner = widened(tile, OVERLAP)
        if np.isnan(values[wide]).mean() < 0.5 and np.nanstd(values[wide]) > 0:
            axes = [coordinate[side] for coordinate, side in zip(coordinates, wide, strict=True)]
            smooth, off = smooth_part(values[wide], axes, ARTEFACT)
            changed[tile] = off[inner]
            np.copyto(refilled[tile], smooth[inner], where=off[inner])
    return refilled, changed
