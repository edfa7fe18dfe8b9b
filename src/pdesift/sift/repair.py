"""`sift`'s cleaner: find the corrupted and missing cells, and refill only those."""

from collections.abc import Sequence

import numpy as np
import xarray as xr

from pdesift.core.progress import track
from pdesift.core.runs import dims, names
from pdesift.numerics.arrays import sample
from pdesift.numerics.tiles import split, tile_counts, whole
from pdesift.sift.outliers.gaps import dead_lines, find_holes
from pdesift.sift.outliers.rounds import repair_block
from pdesift.sift.sampling import is_sparse

# Tiles bound the memory. They overlap, because repair is least sure at an edge.
TILE_CELLS = {2: 300_000, 3: 500_000, 4: 1_500_000}
OVERLAP = 6


def clean(run: xr.Dataset) -> xr.Dataset:
    """The run with outliers and small gaps refilled, and a mask `<name>_repaired` per variable.

    Holes too large to refill, and dead scan lines, are NaN in the result.
    """
    if is_sparse(run):
        from pdesift.sift.joint_fit.repairing import repair_samples  # slow to import

        return repair_samples(run, names(run))
    return _repair(run, names(run, "field", "input", "rate"))


def clean_rates(run: xr.Dataset) -> xr.Dataset:
    """Repair only the measured time derivatives, in a run whose fields are already clean."""
    return _repair(run, names(run, "rate"))


def _repair(run: xr.Dataset, variables: Sequence[str]) -> xr.Dataset:
    axes = dims(run)
    coordinates = [run.variables[dim].values for dim in axes]
    changed = {}
    for name in variables:
        variable = run.variables[name]
        values, remarks = variable.values, []
        measured = variable.attrs.get("role", "field") == "field"
        for axis in range(1, values.ndim) if measured else ():
            if len(dead := dead_lines(values, axis)):
                values = values.copy()
                np.moveaxis(values, axis, 0)[dead] = np.nan
                remarks.append(_dead_note(name, axes[axis], coordinates[axis], dead))
        known = ~np.isnan(sample(values))
        values, mask = repair_field(values, coordinates)
        outliers = float(sample(mask)[known].sum() / max(known.sum(), 1))
        changed[name] = xr.Variable(axes, values, variable.attrs)
        attrs = {"role": "diagnostic", "note": " ".join(remarks), "outlier_share": outliers}
        changed[f"{name}_repaired"] = xr.Variable(axes, mask, attrs)
    return run.assign(changed)


def repair_field(
    values: np.ndarray, coordinates: Sequence[np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """The repaired array and the mask of the cells that were changed."""
    holes = find_holes(np.isnan(values))
    repaired, mask = values, np.zeros(values.shape, bool)
    tiles = split(whole(values.shape), tile_counts(values.shape, TILE_CELLS[values.ndim]))
    for tile in track(tiles, "Repairing"):
        wide = tuple(slice(max(s.start - OVERLAP, 0), s.stop + OVERLAP) for s in tile)
        block = np.ascontiguousarray(values[wide])
        cells, refills = repair_block(
            block,
            [coordinate[side] for coordinate, side in zip(coordinates, wide, strict=True)],
            np.ascontiguousarray(holes[wide]) if holes is not None and holes[wide].any() else None,
        )
        places = np.array(np.unravel_index(cells, block.shape)) + [[side.start] for side in wide]
        own = ((places >= [[s.start] for s in tile]) & (places < [[s.stop] for s in tile])).all(0)
        if own.any():
            repaired = values.copy() if repaired is values else repaired
            repaired[tuple(places[:, own])], mask[tuple(places[:, own])] = refills[own], True
    return repaired, mask


def _dead_note(name: str, dim: str, coordinate: np.ndarray, dead: np.ndarray) -> str:
    groups = np.split(dead, np.flatnonzero(np.diff(dead) > 1) + 1)
    spans = ", ".join(f"{coordinate[g[0]]:.4g} to {coordinate[g[-1]]:.4g}" for g in groups)
    return (
        f"{len(dead)} dead scan lines of {name} were treated as missing ({dim} = {spans}): "
        "the signal drops to almost nothing there."
    )
