"""Refill local artefacts, such as a bubble, a shadow or a burst of interference.

Their cells agree with each other, so repair cannot tell them from a sharp feature of the field, and
leaves them alone. Only an equation can: it fits far better once an artefact is smoothed over, and
worse once a true feature is.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import xarray as xr

from pdesift.core.progress import track
from pdesift.core.runs import dims, names
from pdesift.numerics.robust_smoothing import smooth_part
from pdesift.numerics.tiles import split, tile_counts, whole, widened
from pdesift.sift.thresholds import ARTEFACT, MOST_ARTEFACTS

# The work on a tile grows faster than its cells. That on more data than this takes too long.
TILE_CELLS, TILE_SIDE, OVERLAP = 150_000, 400, 16
MOST_VALUES = 500_000


class Refilled(NamedTuple):
    runs: list[xr.Dataset]
    # A sentence for each field that changed.
    notes: list[str]


def without_artefacts(runs: Sequence[xr.Dataset]) -> Refilled | None:
    """None if there are none, or so many that they are no local thing."""
    if sum(run.variables[name].size for run in runs for name in names(run)) > MOST_VALUES:
        return None
    refilled, notes = [run.copy() for run in runs], []
    for number, run in enumerate(refilled, start=1):
        axes = {dim: run.variables[dim].values for dim in dims(run)}
        for name in names(run, "field"):
            before = run.variables[name]
            values, changed = _refilled(before.values, list(axes.values()))
            if changed.mean() > MOST_ARTEFACTS:
                return None
            if changed.any():
                run[name] = before.copy(data=values)
                notes.append(
                    f"{100 * changed.mean():.2g}% of the cells of {name}"
                    + f" in run {number}" * (len(runs) > 1)
                    + " depart from a smooth field, most of all at "
                    + f"{_worst_place(values - before.values, axes)}, and were smoothed over. "
                    + "They are artefacts, or something else acts there."
                )
    return Refilled(refilled, notes) if notes else None


def _worst_place(change: np.ndarray, axes: Mapping[str, np.ndarray]) -> str:
    cell = np.unravel_index(np.nanargmax(np.abs(change)), change.shape)
    return ", ".join(f"{dim} = {axes[dim][i]:.4g}" for dim, i in zip(axes, cell, strict=True))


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
