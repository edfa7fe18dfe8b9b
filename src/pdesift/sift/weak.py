"""`sift`'s library: every term integrated against smooth test functions.

Derivatives move onto the test functions wherever they can, so noise is averaged and not
amplified. The test functions vanish at the edges, so the domain need not be periodic.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.core.runs import dims, names
from pdesift.core.search import Search
from pdesift.numerics.arrays import sample
from pdesift.sift.candidates import Plan, plan_equations
from pdesift.sift.measurement.noise import MOST_TRUSTED, Differences
from pdesift.sift.repair import notes_on
from pdesift.sift.sampling import SHORTEST_AXIS, needs_joint_fit
from pdesift.sift.thresholds import COLOURED, FAINTEST, NEARLY_WHITE, SYSTEMATIC, UNRESOLVED
from pdesift.sift.varying.reporting import reported_points
from pdesift.sift.weak_form.boxes import MIN_SIDE
from pdesift.sift.weak_form.patch import Patch
from pdesift.sift.weak_form.patching import make_patches, thinned
from pdesift.sift.weak_form.spectrum import ROUNDING
from pdesift.sift.weak_form.weak_library import WeakLibrary, fluxes


def build(runs: Sequence[xr.Dataset], search: Search) -> WeakLibrary:
    return library_for(runs, plan_equations(runs, search), search.varying(runs[0]))


def library_for(
    runs: Sequence[xr.Dataset], plans: list[Plan], varying: Sequence[str] = ()
) -> WeakLibrary:
    if any(map(needs_joint_fit, runs)):
        raise InputError(
            f"The weak form needs a full grid with {SHORTEST_AXIS} points on every axis, and one "
            "error for all of it: leave the choice of estimator to the method sift."
        )
    patches, shares = [], []
    for run in runs:
        for patch, share in make_patches(run, plans, varying):
            patches.append(_with_stated_noise(_with_noise_profile(patch, run), run, share))
            shares.append(share)
    if not patches:
        raise InputError(
            f"Too many cells are missing: no gap-free box of {MIN_SIDE} points along every axis is "
            "left. Give more complete data, or use the method sift, which refills small gaps."
        )
    _limit_weights(patches)
    patches, needed = thinned(patches, varying) if varying else patches, fluxes(plans)
    with np.errstate(all="ignore"):
        matrix = np.concatenate([patch.integrate(needed) for patch in patches])
    if len(undefined := np.flatnonzero(~np.isfinite(matrix).all(axis=0))):
        raise InputError(
            f"The term {needed[undefined[0]].inner} is undefined or infinite somewhere in the "
            "data: leave it out, or crop the data to where it is defined."
        )
    # Resampling divides the noise's variance by the number of cells that it merges.
    variances = {
        name: np.median(
            [p.variance[name] / share for p, share in zip(patches, shares, strict=True)]
        )
        for name in patches[0].fields
    }
    grid = {name: reported_points(runs, name, len(varying)) for name in varying}
    colour = np.median([p.colour for p in patches])
    about = _about(runs, variances)
    for name, level in about["noise_level"].items():
        if colour > NEARLY_WHITE and level > FAINTEST:
            # On a much coarser grid, the signal's own tail can pass for noise.
            about["noise_level"][name] *= min(_roughness(runs, name) / variances[name] ** 0.5, 1.0)
    loudest = max(about["noise_level"][plan.lhs.name] for plan in plans)
    if colour > COLOURED and loudest > SYSTEMATIC:
        about["notes"].append(
            "The noise is far stronger in some modes than in others, which was allowed for. "
            "Offsets and gains of sensors, flicker, filters and coarse sampling do that."
        )
    known = bool(colour <= COLOURED or loudest <= UNRESOLVED)
    return WeakLibrary(plans, patches, matrix, grid, about, len(runs) > 1, known)


from_dataset = WeakLibrary.from_dataset


def _limit_weights(patches: Sequence[Patch]) -> None:
    """A patch in which a field is exactly zero would get an infinite weight."""
    for name in patches[0].fields:
        least = ROUNDING * max(patch.power[name].mean() for patch in patches)
        for patch in patches:
            patch.noise[name] = np.maximum(patch.noise[name], least)


def _roughness(runs: Sequence[xr.Dataset], name: str) -> float:
    """The most noise that the differences along any axis leave room for."""
    sizes = np.hstack([Differences.of(run.variables[name].values).fourth for run in runs])
    return float(np.sqrt(np.mean(sizes**2, axis=1)).max()) if sizes.size else np.inf


def _with_noise_profile(patch: Patch, run: xr.Dataset) -> Patch:
    for name in patch.fields:
        if f"{name}_noise" in run.variables:
            nearest = [
                np.searchsorted(run.variables[dim].values[:-1], patch.coordinate(axis))
                for axis, dim in enumerate(patch.dims)
            ]
            variance = run.variables[f"{name}_noise"].values[np.ix_(*nearest)] ** 2
            variance = np.maximum(variance, variance.mean() / MOST_TRUSTED**2 + 1e-300)
            weights = reduce(np.multiply.outer, (axis.taper**2 for axis in patch.axes))
            patch.profile[name] = variance / np.average(variance, weights=weights)
    return patch


def _with_stated_noise(patch: Patch, run: xr.Dataset, share: float) -> Patch:
    stated = {
        name: float(np.nanmax(run.variables[f"{name}_error"].values)) ** 2 * share
        for name in patch.fields
        if f"{name}_error" in run
    }
    if not stated:
        return patch
    noise = {name: np.full_like(patch.noise[name], variance) for name, variance in stated.items()}
    return replace(patch, noise=patch.noise | noise, variance=patch.variance | stated, colour=1.0)


def _about(runs: Sequence[xr.Dataset], variances: dict[str, float]) -> dict:
    levels, shares = {}, {}
    for name, variance in variances.items():
        values = np.concatenate([sample(run.variables[name].values) for run in runs])
        spread = np.nanstd(values)
        levels[name] = float(variance**0.5 / spread) if spread > 0 else 0.0
        masks = [run.variables[key] for run in runs if (key := f"{name}_repaired") in run.variables]
        if masks:
            shares[name] = sum(np.count_nonzero(m.values) for m in masks) / sum(
                m.size for m in masks
            )
    return {
        "fields": names(runs[0]),
        "dims": list(dims(runs[0])),
        "scalars": names(runs[0], "scalar"),
        "notes": notes_on(runs),
        "noise_level": levels,
        "repaired_share": shares,
    }


def time_derivative(run: xr.Dataset, field_name: str) -> xr.DataArray:
    """A field's first time derivative at every cell, from an interpolating spline."""
    from scipy.interpolate import make_interp_spline  # slow to import, and seldom needed

    field = run[field_name]
    times = field[field.dims[0]].values
    return field.copy(data=make_interp_spline(times, field.values, k=7)(times, nu=1))
