"""Cut a run into blocks without holes, each on the coarsest even grid that holds its signal."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import prod

import numpy as np
import xarray as xr

from pdesift.core.progress import track
from pdesift.core.runs import dims, is_even
from pdesift.numerics.arrays import sample
from pdesift.numerics.tiles import Box, split, tile_counts, whole
from pdesift.sift.measurement.bias import unbiased
from pdesift.sift.measurement.noise import Differences
from pdesift.sift.weak_form.boxes import around_activity, valid_boxes, without_rough_edges
from pdesift.sift.weak_form.resampling import (
    WORTH_COARSENING,
    Resolution,
    coarsen,
    hides_jumps,
    make_even,
    noise_variance,
    resolution,
)

# Limits on one block without its overlap, which keep time and memory linear in the data.
MAX_CELLS = 700_000
MAX_SIDE = 640
MAX_UNEVEN_SIDE = 1024
# On a line, a block reaches this share into its neighbours, or the tapers would hide their seam. In
# more dimensions that would take a third more memory.
OVERLAP = 0.1
# Varying coefficients need fine cells along their axis.
VARYING_POINTS = 192


@dataclass
class Block:
    dims: tuple[str, ...]
    spans: Sequence[Sequence[float]]
    fields: dict[str, np.ndarray]
    # Per field, the noise's power is at least this, whatever its spectrum shows.
    least_noise: dict[str, float]
    has_jumps: bool


def make_blocks(
    run: xr.Dataset, names: Sequence[str], vary: Sequence[int]
) -> Iterator[tuple[Block, list[Resolution], float]]:
    """Yield each block, the resolution of its axes, and its cells per measured cell."""
    fields = {name: unbiased(run, name) for name in names}
    even_noise = not any(f"{name}_noise" in run.variables for name in names)
    coordinates = [run.variables[dim].values for dim in dims(run)]
    missing = np.logical_or.reduce([np.isnan(values) for values in fields.values()])
    for valid in valid_boxes(missing):
        active = around_activity(valid, fields.values(), set(range(1, len(valid))) - set(vary))
        trimmed = without_rough_edges(active, fields.values())
        for box in _split_long_uneven_axes(trimmed, coordinates):
            inside = [c[side] for c, side in zip(coordinates, box, strict=True)]
            even, hidden = {}, {}
            for name, values in fields.items():
                even[name], hidden[name] = _resample_evenly(values[box], inside)
            needs = [_combined([resolution(v, a) for v in even.values()]) for a in range(len(box))]
            has_jumps = any(need.has_jumps for need in needs[1:])
            if even_noise and any(hides_jumps(values, needs) for values in even.values()):
                lengths = zip(needs, even[names[0]].shape, strict=True)
                needs = [need._replace(points=length) for need, length in lengths]
            ends = [coordinate[[0, -1]] for coordinate in inside]
            for tile, spans, share in _coarse_tiles(even, ends, needs, vary):
                least_noise = {name: power * share for name, power in hidden.items()}
                per_measured = share * even[names[0]].size / prod(map(len, inside))
                yield Block(dims(run), spans, tile, least_noise, has_jumps), needs, per_measured


def _combined(fields: Sequence[Resolution]) -> Resolution:
    """The resolution that serves all fields."""
    return Resolution(*(max(each) for each in zip(*fields, strict=True)))


def _split_long_uneven_axes(box: Box, coordinates: Sequence[np.ndarray]) -> list[Box]:
    """Split the box along long uneven axes, because a dense matrix resamples those."""
    lengths = [side.stop - side.start for side in box]
    pairs = zip(coordinates, lengths, strict=True)
    return split(box, [1 if is_even(c) else -(-n // MAX_UNEVEN_SIDE) for c, n in pairs])


def _resample_evenly(
    values: np.ndarray, coordinates: Sequence[np.ndarray]
) -> tuple[np.ndarray, float]:
    """Return the field on an even grid, and its noise's power (0 if it was not resampled)."""
    uneven = [axis for axis, coordinate in enumerate(coordinates) if not is_even(coordinate)]
    if not uneven:
        return values, 0.0
    # Along a coarse axis, the signal passes for noise.
    power = float(np.mean(Differences.of(values).fourth ** 2, axis=1).min())
    power = min(power, *(noise_variance(values, axis, coordinates[axis]) for axis in uneven))
    share = power / (float(sample(values).var()) + 1e-300)
    for axis in uneven:
        values, gain = make_even(values, axis, coordinates[axis], share)
        power *= gain
    return values, power


def _overlapping(side: slice, length: int) -> slice:
    margin = int(OVERLAP * (side.stop - side.start))
    return slice(max(side.start - margin, 0), min(side.stop + margin, length))


def _coarse_tiles(
    fields: dict[str, np.ndarray],
    spans: Sequence[np.ndarray],
    needs: Sequence[Resolution],
    vary: Sequence[int],
) -> Iterator[tuple[dict[str, np.ndarray], list[list[float]], float]]:
    shape = next(iter(fields.values())).shape
    points = []
    for axis, length in enumerate(shape):
        wanted = max(needs[axis].points, VARYING_POINTS // len(vary) if axis in vary else 0)
        points.append(wanted if length >= WORTH_COARSENING * wanted else length)
    counts = tile_counts(points, MAX_CELLS, MAX_SIDE)
    for own in track(split(whole(shape), counts), "Integrating"):
        tile = (own[0], _overlapping(own[1], shape[1])) if len(shape) == 2 else own
        coarse = {name: values[tile] for name, values in fields.items()}
        cells = next(iter(coarse.values())).size
        for axis, side in enumerate(tile):
            if points[axis] < shape[axis]:
                count = points[axis] * (side.stop - side.start) // shape[axis]
                coarse = {name: coarsen(v, axis, count) for name, v in coarse.items()}
        share = next(iter(coarse.values())).size / cells
        ends = [
            np.interp([side.start, side.stop - 1], [0, n - 1], span).tolist()
            for side, n, span in zip(tile, shape, spans, strict=True)
        ]
        yield {name: np.ascontiguousarray(v) for name, v in coarse.items()}, ends, share
