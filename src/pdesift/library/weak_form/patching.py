"""Cut a run into patches, each with the grid, tapers and modes that suit its signal and noise."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import prod

import numpy as np
import xarray as xr

from pdesift.core.arrays import sample, window_sum
from pdesift.core.progress import track
from pdesift.core.runs import dims, is_even
from pdesift.core.tiles import Box, split, tile_counts
from pdesift.library.weak_form.axis import Axis
from pdesift.library.weak_form.boxes import valid_boxes, without_rough_edges
from pdesift.library.weak_form.candidates import Plan
from pdesift.library.weak_form.patch import Patch
from pdesift.library.weak_form.resampling import (
    Resolution,
    coarsen,
    make_even,
    noise_variance,
    resolution,
)
from pdesift.library.weak_form.spectrum import Spectrum, choose_modes, usable
from pdesift.library.weak_form.system import WeakLibrary, fluxes

# Limits on one patch, which keep time and memory linear in the data.
MAX_CELLS = 700_000
MAX_SIDE = 640
MAX_UNEVEN_SIDE = 1024
MIN_ROWS = 48
MAX_ROWS = 1200  # per space dimension
# The share of an axis over which its taper rises. Long ramps keep high derivatives quiet.
RAMP_SHARE = {"time": 0.06, "space": 0.2}
# In noise above this share of the field, a ramp in space also spans this many of its waves.
NOISY, RAMP_WAVES = 1e-3, 0.9
# Varying coefficients need fine cells along their axis, and rows beyond the signal's own.
VARYING_POINTS = 192
VARYING_REACH = 10


def make_patches(
    run: xr.Dataset, plans: Sequence[Plan], varying: str | None
) -> Iterator[tuple[Patch, float]]:
    """The patches of a run, each with its number of cells per measured one."""
    columns = fluxes(plans)
    sought = [plan.lhs.name for plan in plans]
    needed = {v.name for term in {flux.inner for flux in columns} for v in term.variables}
    axes = dims(run)
    fields = {n: run.variables[n].values for n in sorted(needed.union(sought).difference(axes))}
    coordinates = [run.variables[dim].values for dim in axes]
    orders = [max(flux.outer.count(dim) for flux in columns) for dim in axes]
    vary = None if varying is None else axes.index(varying)

    rows = _fewest_rows(plans)

    missing = np.logical_or.reduce([np.isnan(values) for values in fields.values()])
    for box in valid_boxes(missing):
        for block in _even_blocks(without_rough_edges(box, fields.values()), coordinates):
            inside = [c[side] for c, side in zip(coordinates, block, strict=True)]
            even, hidden = {}, {}
            for name, values in fields.items():
                even[name], hidden[name] = _evenly(values[block], inside)
            needs = [_combined([resolution(v, a) for v in even.values()]) for a in range(len(axes))]
            has_jumps = any(need.has_jumps for need in needs[1:])
            for tile, spans, share in _coarse_tiles(
                even, [c[[0, -1]] for c in inside], needs, vary
            ):
                tapers = _tapers(tile[sought[0]].shape, orders, needs, vary)
                spectra = {n: Spectrum(v, tapers, hidden[n] * share) for n, v in tile.items()}
                patch = _patch(axes, spans, tapers, tile, spectra, sought, rows, vary, has_jumps)
                yield patch, share * even[sought[0]].size / prod(map(len, inside))


def with_long_ramps(library: WeakLibrary) -> WeakLibrary:
    """The library again, with tapers that rise over the whole of each half of a space axis.

    That wastes data. But where the field has only a wave or two across the domain, the noise from
    short ramps drowns its high derivatives.
    """
    sought, patches = [plan.lhs.name for plan in library.plans], []
    for old in library.patches:
        axes = [old.axes[0], *(replace(axis, ramp=axis.length // 2) for axis in old.axes[1:])]
        spectra = {n: Spectrum(v, axes, old.noise[n].min()) for n, v in old.fields.items()}
        fewest = _fewest_rows(library.plans)
        patches.append(
            _patch(
                old.dims, old.spans, axes, old.fields, spectra, sought, fewest, None, old.has_jumps
            )
        )
    columns = np.concatenate([patch.integrate(fluxes(library.plans)) for patch in patches])
    return replace(library, patches=patches, columns=columns)


def _fewest_rows(plans: Sequence[Plan]) -> int:
    return max(MIN_ROWS, *(3 * len(plan.fluxes) // 4 for plan in plans))


def _combined(fields: Sequence[Resolution]) -> Resolution:
    return Resolution(*(max(each) for each in zip(*fields, strict=True)))


def _even_blocks(box: Box, coordinates: Sequence[np.ndarray]) -> list[Box]:
    lengths = [side.stop - side.start for side in box]
    pairs = zip(coordinates, lengths, strict=True)
    return split(box, [1 if is_even(c) else -(-n // MAX_UNEVEN_SIDE) for c, n in pairs])


def _evenly(values: np.ndarray, coordinates: Sequence[np.ndarray]) -> tuple[np.ndarray, float]:
    """The field on an even grid, and its noise's power if resampling hides that."""
    uneven = [axis for axis, coordinate in enumerate(coordinates) if not is_even(coordinate)]
    if not uneven:
        return values, 0.0
    power = min(noise_variance(values, axis, coordinates[axis]) for axis in uneven)
    share = power / (float(sample(values).var()) + 1e-300)
    for axis in uneven:
        values, gain = make_even(values, axis, coordinates[axis], share)
        power *= gain
    return values, power


def _coarse_tiles(
    fields: dict[str, np.ndarray],
    spans: Sequence[np.ndarray],
    needs: Sequence[Resolution],
    vary: int | None,
) -> Iterator[tuple[dict[str, np.ndarray], list[list[float]], float]]:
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
        share = next(iter(coarse.values())).size / cells
        ends = [
            np.interp([side.start, side.stop - 1], [0, n - 1], span).tolist()
            for side, n, span in zip(tile, shape, spans, strict=True)
        ]
        yield {name: np.ascontiguousarray(v) for name, v in coarse.items()}, ends, share


def _tapers(
    shape: Sequence[int], orders: Sequence[int], needs: Sequence[Resolution], vary: int | None
) -> list[Axis]:
    """Precise data needs smooth tapers; noisy data gains more from the cells near its edges."""
    axes = []
    for index, (length, order) in enumerate(zip(shape, orders, strict=True)):
        extra = int(min(max(-2 * np.log10(needs[index].noise + 1e-12) - 2, 0), 6))
        smoothness = max(order + 1, 2) + extra
        share = RAMP_SHARE["time" if index in (0, vary) else "space"]
        if index not in (0, vary) and needs[index].noise > NOISY:
            share = max(share, RAMP_WAVES / max(needs[index].waves, 1))
        ramp = min(max(2 * smoothness + 2, round(share * length)), length // 2)
        axes.append(Axis(length, ramp, max(min(smoothness, ramp // 2 + 2), order)))
    return axes


def _patch(
    names: tuple[str, ...],
    spans: Sequence[Sequence[float]],
    axes: list[Axis],
    fields: dict[str, np.ndarray],
    spectra: dict[str, Spectrum],
    sought: Sequence[str],
    fewest: int,
    vary: int | None,
    has_jumps: bool,
) -> Patch:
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
