"""Cut a run into patches, each with the grid, tapers and modes that suit its signal and noise."""

from collections.abc import Iterator, Sequence

import numpy as np
import xarray as xr

from pdesift.core.arrays import window_sum
from pdesift.core.progress import track
from pdesift.core.runs import dims, is_even
from pdesift.core.tiles import Box, split, tile_counts
from pdesift.library.weak_form.axis import Axis
from pdesift.library.weak_form.boxes import valid_boxes, without_rough_edges
from pdesift.library.weak_form.candidates import Plan
from pdesift.library.weak_form.patch import Patch
from pdesift.library.weak_form.resampling import Resolution, coarsen, make_even, resolution
from pdesift.library.weak_form.spectrum import Spectrum, choose_modes, usable

# Limits on one patch, which keep time and memory linear in the data.
MAX_CELLS = 700_000
MAX_SIDE = 640
MAX_UNEVEN_SIDE = 1024
MIN_ROWS = 48
MAX_ROWS = 1200  # per space dimension
# The share of an axis over which its taper rises. Long ramps keep high derivatives quiet.
RAMP_SHARE = {"time": 0.06, "space": 0.2}
# Varying coefficients need fine cells along their axis, and rows beyond the signal's own.
VARYING_POINTS = 192
VARYING_REACH = 10


def make_patches(
    run: xr.Dataset, plans: Sequence[Plan], varying: str | None
) -> Iterator[tuple[Patch, int]]:
    """The patches of a run, each with the number of measured cells behind it."""
    fluxes = [flux for plan in plans for flux in (plan.target, *plan.fluxes)]
    sought = [plan.lhs.name for plan in plans]
    needed = {v.name for term in {flux.inner for flux in fluxes} for v in term.variables}
    axes = dims(run)
    fields = {n: run.variables[n].values for n in sorted(needed.union(sought).difference(axes))}
    coordinates = [run.variables[dim].values for dim in axes]
    orders = [max(flux.outer.count(dim) for flux in fluxes) for dim in axes]
    vary = None if varying is None else axes.index(varying)

    rows = max(MIN_ROWS, *(3 * len(plan.fluxes) // 4 for plan in plans))

    missing = np.logical_or.reduce([np.isnan(values) for values in fields.values()])
    for box in valid_boxes(missing):
        for block in _even_blocks(without_rough_edges(box, fields.values()), coordinates):
            spans = [(c[side][0], c[side][-1]) for c, side in zip(coordinates, block, strict=True)]
            even = {n: _evenly(values, block, coordinates) for n, values in fields.items()}
            needs = [_combined([resolution(v, a) for v in even.values()]) for a in range(len(axes))]
            has_jumps = any(need.has_jumps for need in needs[1:])
            for tile, tile_spans, cells in _coarse_tiles(even, spans, needs, vary):
                tapers = _tapers(tile[sought[0]].shape, orders, needs, vary)
                yield _patch(axes, tile_spans, tapers, tile, sought, rows, vary, has_jumps), cells


def _combined(fields: Sequence[Resolution]) -> Resolution:
    return Resolution(*(max(each) for each in zip(*fields, strict=True)))


def _even_blocks(box: Box, coordinates: Sequence[np.ndarray]) -> list[Box]:
    lengths = [side.stop - side.start for side in box]
    pairs = zip(coordinates, lengths, strict=True)
    return split(box, [1 if is_even(c) else -(-n // MAX_UNEVEN_SIDE) for c, n in pairs])


def _evenly(values: np.ndarray, box: Box, coordinates: Sequence[np.ndarray]) -> np.ndarray:
    values = values[box]
    for axis, (coordinate, side) in enumerate(zip(coordinates, box, strict=True)):
        if not is_even(coordinate[side]):
            values = make_even(values, axis, coordinate[side])
    return values


def _coarse_tiles(
    fields: dict[str, np.ndarray],
    spans: Sequence[tuple[float, float]],
    needs: Sequence[Resolution],
    vary: int | None,
) -> Iterator[tuple[dict[str, np.ndarray], list[list[float]], int]]:
    shape = next(iter(fields.values())).shape
    points = []
    for axis, length in enumerate(shape):
        wanted = max(needs[axis].points, VARYING_POINTS if axis == vary else 0)
        points.append(wanted if length >= 1.4 * wanted else length)
    counts = tile_counts(points, MAX_CELLS, MAX_SIDE)
    for tile in track(split(tuple(slice(0, n) for n in shape), counts), "Integrating"):
        coarse = {name: values[tile] for name, values in fields.items()}
        cells = next(iter(coarse.values())).size
        for axis, count in enumerate(counts):
            if points[axis] < shape[axis]:
                coarse = {n: coarsen(v, axis, points[axis] // count) for n, v in coarse.items()}
        ends = [
            np.interp([side.start, side.stop - 1], [0, n - 1], span).tolist()
            for side, n, span in zip(tile, shape, spans, strict=True)
        ]
        yield {name: np.ascontiguousarray(v) for name, v in coarse.items()}, ends, cells


def _tapers(
    shape: Sequence[int], orders: Sequence[int], needs: Sequence[Resolution], vary: int | None
) -> list[Axis]:
    """Precise data needs smooth tapers; noisy data gains more from the cells near its edges."""
    axes = []
    for index, (length, order) in enumerate(zip(shape, orders, strict=True)):
        extra = int(min(max(-2 * np.log10(needs[index].noise + 1e-12) - 2, 0), 6))
        smoothness = max(order + 1, 2) + extra
        share = RAMP_SHARE["time" if index in (0, vary) else "space"]
        ramp = min(max(2 * smoothness + 2, round(share * length)), length // 2)
        axes.append(Axis(length, ramp, max(min(smoothness, ramp // 2 + 2), order)))
    return axes


def _patch(
    names: tuple[str, ...],
    spans: list[list[float]],
    axes: list[Axis],
    fields: dict[str, np.ndarray],
    sought: Sequence[str],
    fewest: int,
    vary: int | None,
    has_jumps: bool,
) -> Patch:
    spectra = {name: Spectrum(values, axes) for name, values in fields.items()}
    real = not any(np.iscomplexobj(values) for values in fields.values())
    chosen = choose_modes([spectra[n] for n in sought], real, fewest, MAX_ROWS * (len(axes) - 1))
    if vary is not None:
        centred = window_sum(np.fft.fftshift(chosen), VARYING_REACH, [vary])
        chosen = np.fft.ifftshift(centred) & usable(chosen.shape, real)
    periods = np.array(chosen.shape)[:, None]
    return Patch(
        names,
        spans,
        axes,
        fields,
        modes=(np.array(np.nonzero(chosen)) + periods // 2) % periods - periods // 2,
        power={name: spectrum.nearby[chosen] for name, spectrum in spectra.items()},
        noise={name: spectrum.noise[chosen] for name, spectrum in spectra.items()},
        variance={name: spectrum.variance for name, spectrum in spectra.items()},
        colour=max(spectra[name].colour for name in sought),
        has_jumps=has_jumps,
    )
