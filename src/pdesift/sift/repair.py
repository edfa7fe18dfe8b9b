"""`sift`'s cleaner: find the corrupted and missing cells, and refill only those."""

from collections.abc import Hashable, Mapping, Sequence

import numpy as np
import xarray as xr

from pdesift.core.progress import track
from pdesift.core.runs import dims, names
from pdesift.numerics.tiles import split, tile_counts, whole, widened
from pdesift.sift.measurement.bias import find_bias
from pdesift.sift.measurement.invalid import Invalid, invalid_cells
from pdesift.sift.measurement.limits import unclipped
from pdesift.sift.measurement.lines import dead_lines, faulty_lines
from pdesift.sift.measurement.noise import NoiseProfile, noise_profile
from pdesift.sift.outliers.gaps import find_holes
from pdesift.sift.outliers.rounds import repair_block
from pdesift.sift.sampling import is_sparse

# Tiles bound the memory. They overlap, because repair is least sure at an edge.
TILE_CELLS = {2: 300_000, 3: 500_000, 4: 1_500_000}
OVERLAP = 6
MOST_LISTED = 12


def clean(run: xr.Dataset) -> xr.Dataset:
    """The run with outliers and small gaps refilled, and a mask `<name>_repaired` per variable.

    Holes too large to refill are NaN. Uneven noise adds its deviations as `<name>_noise`, noise
    that lifts the dark cells adds `<name>_dark_excess`, and `<name>_at_limit` keeps the values that
    were clipped. Sparse data goes to the joint fit's smoother.
    """
    if is_sparse(run):
        from pdesift.sift.joint_fit.repairing import repair_samples  # slow to import

        return repair_samples(run, names(run))
    return _repair(run, names(run, "field", "input", "rate"))


def notes_on(cleaned: Sequence[xr.Dataset]) -> list[str]:
    """What the repair found out about how these runs were measured."""
    masks = (run.variables.get(f"{name}_repaired") for run in cleaned for name in map(str, run))
    notes = (mask.attrs.get("note", "") for mask in masks if mask is not None)
    return list(dict.fromkeys(filter(None, notes)))


def clean_rates(run: xr.Dataset) -> xr.Dataset:
    """Repair only the measured time derivatives, in a run whose fields are already clean."""
    return _repair(run, names(run, "rate"))


def _repair(run: xr.Dataset, variables: Sequence[str]) -> xr.Dataset:
    axes = dims(run)
    coordinates = [run.variables[dim].values for dim in axes]
    changed: dict[Hashable, xr.Variable] = {}
    for name in variables:
        variable = run.variables[name]
        values, invalid, remarks = variable.values, list[Invalid](), list[str]()
        if variable.attrs.get("role", "field") == "field":
            invalid = list(invalid_cells(values))
            values, remarks = _without_invalid(
                name, values, invalid, dict(zip(axes, coordinates, strict=True))
            )
        profile = noise_profile(values)
        values, mask = repair_field(values, coordinates, profile.deviations if profile else None)
        if clipped := [each.cells for each in invalid if each.clipped]:
            for cells in clipped:
                values[cells] = unclipped(variable.values, values, cells)
            limits = np.where(np.any(clipped, 0), variable.values, np.nan)
            changed[f"{name}_at_limit"] = xr.Variable(axes, limits, {"role": "diagnostic"})
        if bias := find_bias(values):
            excess, cause = bias
            remarks.append(f"The noise in {name} is {cause}, which was allowed for.")
            changed[f"{name}_dark_excess"] = xr.Variable(axes, excess, {"role": "diagnostic"})
        elif profile:
            remarks.append(_noise_note(name, profile, axes))
            changed[f"{name}_noise"] = xr.Variable(axes, profile.deviations, {"role": "diagnostic"})
        changed[name] = xr.Variable(axes, values, variable.attrs)
        attrs = {"role": "diagnostic", "note": " ".join(remarks)}
        changed[f"{name}_repaired"] = xr.Variable(axes, mask, attrs)
    # Twice as quick as `run.assign`, which aligns what is aligned already.
    return xr.Dataset({n: run.variables[n] for n in run.data_vars} | changed, run.coords, run.attrs)


def repair_field(
    values: np.ndarray, coordinates: Sequence[np.ndarray], noise: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The repaired array and the mask of the cells that were changed. `noise` is as for a block."""
    holes = find_holes(np.isnan(values))
    repaired, mask, lowest = values, np.zeros(values.shape, bool), 0.0
    tiles = split(whole(values.shape), tile_counts(values.shape, TILE_CELLS[values.ndim]))
    for tile in track(tiles, "Repairing"):
        wide, inner = widened(tile, OVERLAP)
        block = np.ascontiguousarray(values[wide])
        cells, refills = repair_block(
            block,
            [coordinate[side] for coordinate, side in zip(coordinates, wide, strict=True)],
            np.ascontiguousarray(holes[wide]) if holes is not None and holes[wide].any() else None,
            None if noise is None else np.ascontiguousarray(noise[wide]),
        )
        if len(cells):
            block, marks = block.copy(), np.zeros(block.shape, bool)
            block.reshape(-1)[cells], marks.reshape(-1)[cells] = refills, True
            repaired = values.copy() if repaired is values else repaired
            repaired[tile], mask[tile] = block[inner], marks[inner]
            lowest = min(lowest, refills.real.min())
    # A quantity that is never negative is not made so.
    if lowest < 0 and not np.iscomplexobj(values) and not ((values < 0) & ~mask).any():
        repaired = repaired.clip(0)
    return repaired, mask


def _without_invalid(
    name: str, values: np.ndarray, invalid: Sequence[Invalid], axes: Mapping[str, np.ndarray]
) -> tuple[np.ndarray, list[str]]:
    """The field with NaN for the values that are no measurements, and sentences on those."""
    remarks = []
    for cells, kind, clipped in invalid:
        values, share = np.where(cells, np.nan, values), 100 * cells.mean()
        done = "estimated from the cells around them" if clipped else "treated as missing"
        remarks.append(f"{share:.2g}% of the values of {name} {kind}, and were {done}.")
    for axis, (dim, coordinate) in enumerate(axes.items()):
        dead = dead_lines(values, axis) if axis else np.empty(0, int)
        values = _without_lines(values, axis, dead)
        faulty = faulty_lines(values, axis, coordinate)
        values, kind = _without_lines(values, axis, faulty), "scan lines" if axis else "frames"
        remarks += [
            f"{len(lines)} {state} {kind} of {name} were treated as missing "
            f"({dim} = {_spans(coordinate, lines)}): {sign}."
            for lines, state, sign in (
                (dead, "dead", "the signal drops to almost nothing there"),
                (faulty, "faulty", "they disagree with their neighbours"),
            )
            if len(lines)
        ]
    return values, remarks


def _without_lines(values: np.ndarray, axis: int, lines: np.ndarray) -> np.ndarray:
    if len(lines):
        values = values.copy()
        np.moveaxis(values, axis, 0)[lines] = np.nan
    return values


def _noise_note(name: str, profile: NoiseProfile, axes: Sequence[str]) -> str:
    way = "with the signal" if profile.axis is None else f"along {axes[profile.axis]}"
    return f"The noise in {name} varies {way}, which was allowed for."


def _spans(coordinate: np.ndarray, lines: np.ndarray) -> str:
    groups = np.split(lines, np.flatnonzero(np.diff(lines) > 1) + 1)
    ends = (
        dict.fromkeys(f"{end:.4g}" for end in coordinate[g[[0, -1]]]) for g in groups[:MOST_LISTED]
    )
    return ", ".join(map(" to ".join, ends)) + (" and more" if len(groups) > MOST_LISTED else "")
