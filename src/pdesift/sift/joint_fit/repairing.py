"""Repair samples that are too few or too scattered for the grid's repair."""

from collections.abc import Sequence

import numpy as np
import xarray as xr

from pdesift.numerics.arrays import window_sum
from pdesift.sift.joint_fit.samples import Samples, Smoothing
from pdesift.sift.joint_fit.smoother import Smoothed, smooth
from pdesift.sift.measurement.bias import unbiased


def repair_samples(run: xr.Dataset, names: Sequence[str]) -> xr.Dataset:
    """Replace outliers by the smoothing spline's values. Missing values stay missing.

    A field `u` gets the mask `u_repaired`, and `u_measured` with the smoothing as its attributes:
    the joint fit judges each sample again once it has an equation. Where no errors are stated and
    the noise grows with the signal, `u_growing_noise` holds its standard deviation.
    """
    changed = {}
    for name in names:
        variable, samples = run.variables[name], Samples.of(run, [name])
        smoothed, diagnostic = smooth(samples), {"role": "diagnostic"}
        if (noise := _growing_noise(variable, samples, smoothed)) is not None:
            changed[f"{name}_growing_noise"] = noise
            # Smoothing again, with less weight on a lone peak, would take the peak for noise.
            smoothed.smoothing.variance = 1.0
        values, mask = variable.values.copy(), np.zeros(variable.shape, bool)
        outliers = samples.cells[~smoothed.inliers]
        values.flat[outliers], mask.flat[outliers] = smoothed.fitted[~smoothed.inliers], True
        changed[name] = variable.copy(data=values)
        changed[f"{name}_repaired"] = xr.Variable(variable.dims, mask, diagnostic)
        learnt = diagnostic | vars(smoothed.smoothing)
        changed[f"{name}_measured"] = xr.Variable(variable.dims, variable.values, learnt)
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


def without_refills(run: xr.Dataset, names: Sequence[str]) -> xr.Dataset:
    """A grid's repair leaves refilled cells, which are no samples, and may have found a bias."""
    kept = {}
    for name in (n for n in names if f"{n}_repaired" in run and f"{n}_measured" not in run):
        dropped = run.variables[f"{name}_repaired"].values
        if f"{name}_clipped" in run:
            # Near a limit, the samples that are left all err away from it.
            dropped = dropped | window_sum(run.variables[f"{name}_clipped"].values, 2)
        kept[name] = run[name].copy(data=np.where(dropped, np.nan, unbiased(run, name)))
    return run.assign(kept)


def smoothing_of(run: xr.Dataset, name: str) -> tuple[Smoothing, np.ndarray]:
    """A field's smoothing, and the samples that it kept; from the repair, if there was one."""
    if f"{name}_measured" not in run:
        run = repair_samples(run, [name])
    learnt = {key: v for key, v in run[f"{name}_measured"].attrs.items() if key != "role"}
    return Smoothing(**learnt), ~run[f"{name}_repaired"].values.flat[Samples.of(run, [name]).cells]
