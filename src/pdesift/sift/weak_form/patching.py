"""Give each block of a run the tapers and modes that suit its signal and noise."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import xarray as xr

from pdesift.core.runs import dims, scalars
from pdesift.numerics.arrays import window_sum
from pdesift.sift.candidates import Plan
from pdesift.sift.weak_form.blocks import Block, make_blocks
from pdesift.sift.weak_form.patch import Patch
from pdesift.sift.weak_form.resampling import Resolution
from pdesift.sift.weak_form.spectrum import Spectrum, choose_modes, usable
from pdesift.sift.weak_form.taper import Taper
from pdesift.sift.weak_form.weak_library import fluxes

MIN_ROWS = 48
MAX_ROWS = 1200  # per space dimension
# The share of an axis over which its taper rises. Long ramps keep high derivatives quiet.
RAMP_SHARE = {"time": 0.06, "space": 0.2}
# In noise above this share of the field, a ramp in space also spans this many of its waves.
NOISY, RAMP_WAVES = 1e-3, 0.9
# Varying coefficients need rows this far beyond the signal's own.
VARYING_REACH = 10
# They also need some 70 kB for each row, so all patches together get no more than this many.
MAX_VARYING_ROWS = 8000


def make_patches(
    run: xr.Dataset, plans: Sequence[Plan], varying: Sequence[str]
) -> Iterator[tuple[Patch, float]]:
    """Yield the patches of a run, each with its number of cells per measured cell."""
    columns, axes = fluxes(plans), dims(run)
    needed = {v.name for term in {flux.inner for flux in columns} for v in term.variables}
    names = sorted(
        needed.union(varying, (plan.lhs.name for plan in plans)).difference(axes, scalars(run))
    )
    orders = [max(flux.outer.count(dim) for flux in columns) for dim in axes]
    vary = [axes.index(name) for name in varying if name in axes]
    for block, needs, share in make_blocks(run, names, vary):
        tapers = _tapers(block.fields[names[0]].shape, orders, needs, vary)
        yield replace(_patch(block, tapers, plans, vary), scalars=scalars(run)), share


def thinned(patches: Sequence[Patch], varying: Sequence[str]) -> list[Patch]:
    """Within `MAX_VARYING_ROWS`. Each keeps its strongest lines of modes along the varying axes."""
    share = MAX_VARYING_ROWS / max(sum(patch.modes.shape[1] for patch in patches), 1)
    return [_strongest(p, varying, share) for p in patches] if share < 1 else list(patches)


def _strongest(patch: Patch, varying: Sequence[str], share: float) -> Patch:
    across = np.array([dim not in varying for dim in patch.dims])
    _, lines = np.unique(patch.modes * across[:, None], axis=1, return_inverse=True)
    power = np.sum([each / (each.max() + 1e-300) for each in patch.power.values()], axis=0)
    strength = np.bincount(lines.ravel(), power)[lines.ravel()]
    return patch.with_rows(strength >= np.quantile(strength, 1 - share, method="higher"))


def _tapers(
    shape: Sequence[int], orders: Sequence[int], needs: Sequence[Resolution], vary: Sequence[int]
) -> list[Taper]:
    """Choose each axis's taper: smoother for precise data, and steeper for noisy data."""
    axes = []
    for index, (length, order) in enumerate(zip(shape, orders, strict=True)):
        extra = int(min(max(-2 * np.log10(needs[index].noise + 1e-12) - 2, 0), 6))
        smoothness = max(order + 1, 2) + extra
        share = RAMP_SHARE["time" if index in (0, *vary) else "space"]
        if index not in (0, *vary) and needs[index].noise > NOISY:
            share = max(share, RAMP_WAVES / max(needs[index].waves, 1))
        ramp = min(max(2 * smoothness + 2, round(share * length)), length // 2)
        axes.append(Taper(length, ramp, max(min(smoothness, ramp // 2 + 2), order)))
    return axes


def _patch(block: Block, axes: list[Taper], plans: Sequence[Plan], vary: Sequence[int]) -> Patch:
    spectra = {name: Spectrum(v, axes, block.least_noise[name]) for name, v in block.fields.items()}
    sought = [spectra[plan.lhs.name] for plan in plans]
    real = not any(np.iscomplexobj(values) for values in block.fields.values())
    fewest = max(MIN_ROWS, *(3 * len(plan.fluxes) // 4 for plan in plans))
    chosen = choose_modes(sought, real, fewest, MAX_ROWS * (len(axes) - 1))
    if vary:
        centred = window_sum(np.fft.fftshift(chosen), VARYING_REACH // len(vary), vary)
        chosen = np.fft.ifftshift(centred) & usable(chosen.shape, real)
    periods = np.array(chosen.shape)[:, None]
    return Patch(
        block.dims,
        block.spans,
        axes,
        block.fields,
        modes=(np.array(np.nonzero(chosen)) + periods // 2) % periods - periods // 2,
        power={name: spectrum.nearby[chosen] for name, spectrum in spectra.items()},
        noise={name: spectrum.noise[chosen] for name, spectrum in spectra.items()},
        variance={name: spectrum.variance for name, spectrum in spectra.items()},
        colour=max(spectrum.colour for spectrum in sought),
        has_jumps=block.has_jumps,
    )
