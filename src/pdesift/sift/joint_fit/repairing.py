"""Repair samples that are too few or too scattered for the grid's repair."""

from collections.abc import Sequence

import numpy as np
import xarray as xr

from pdesift.sift.joint_fit.invalid_samples import invalid_samples
from pdesift.sift.joint_fit.samples import Samples, Smoothing
from pdesift.sift.joint_fit.smoother import Smoothed, smooth
from pdesift.sift.measurement.bias import unbiased


def repair_samples(run: xr.Dataset, names: Sequence[str]) -> xr.Dataset:
    """Replace outliers by the smoothing spline's values. Missing values stay missing.

    A field `u` gets the mask `u_repaired`, and `u_measured` with the smoothing as its attributes:
    the joint fit judges each sample again once it has an equation. Clipped and stuck values are
    missing there. Where no errors are stated and the noise grows with the signal, `u_growing_noise`
    holds its standard deviation.
    """
    changed = {}
    for name in names:
        variable, samples = run.variables[name], Samples.of(run, [name])
        smoothed, diagnostic = smooth(samples), {"role": "diagnostic"}
        measured, remarks = variable.values.copy(), []
        if variable.attrs.get("role", "field") == "field":
            for invalid, kind, _ in invalid_samples(samples, smoothed):
                measured.flat[samples.cells[invalid]], share = np.nan, 100 * invalid.mean()
                remarks.append(f"{share:.2g}% of the values of {name} {kind}. Fits leave them out.")
        if remarks:
            samples = Samples.of(run.assign({name: variable.copy(data=measured)}), [name])
            smoothed = smooth(samples)
        if (noise := _growing_noise(variable, samples, smoothed)) is not None:
            changed[f"{name}_growing_noise"] = noise
            # Smoothing again, with less weight on a lone peak, would take the peak for noise.
            smoothed.smoothing.variance = 1.0
        values, mask = variable.values.copy(), np.zeros(variable.shape, bool)
        outliers = samples.cells[~smoothed.inliers]
        values.flat[outliers], mask.flat[outliers] = smoothed.fitted[~smoothed.inliers], True
        changed[name] = variable.copy(data=values)
        changed[f"{name}_repaired"] = xr.Variable(
            variable.dims, mask, diagnostic | {"note": " ".join(remarks)}
        )
        learnt = diagnostic | vars(smoothed.smoothing)
        changed[f"{name}_measured"] = xr.Variable(variable.dims, measured, learnt)
    return run.assign(changed)


def _growing_noise(
    variable: xr.Variable, samples: Samples, smoothed: Smoothed
) -> xr.Variable | None:
    assert smoothed.predictions
    if samples.known[0] or (sizes := smoothed.predictions.growing_noise(0)) is None:
        return None
    noise = np.full(variable.shape, np.nan)
    noise.flat[samples.cells] = sizes
    share = float(np.mean((smoothed.predictions.scores / sizes)[smoothed.inliers] ** 2))
    return xr.Variable(variable.dims, noise, {"role": "diagnostic", "telling_share": min(share, 1)})


def as_samples(run: xr.Dataset, names: Sequence[str]) -> xr.Dataset:
    """The run after `repair_samples`, whichever repair it has had.

    That of a grid leaves refilled cells, which are no samples, and may have found a bias.
    """
    new, kept = [name for name in names if f"{name}_measured" not in run], {}
    for name in (name for name in new if f"{name}_repaired" in run):
        values = np.where(run.variables[f"{name}_repaired"].values, np.nan, unbiased(run, name))
        if (limits := run.variables.get(f"{name}_at_limit")) is not None:
            values = np.where(np.isnan(limits.values), values, limits.values)
        kept[name] = run.variables[name].copy(data=values)
    return repair_samples(run.assign(kept), new)


def smoothing_of(run: xr.Dataset, name: str) -> tuple[Smoothing, np.ndarray]:
    """A repaired field's smoothing, and the samples that it kept."""
    learnt = {key: v for key, v in run[f"{name}_measured"].attrs.items() if key != "role"}
    return Smoothing(**learnt), ~run[f"{name}_repaired"].values.flat[Samples.of(run, [name]).cells]
