"""The part of a run that a check uses: bounded in size, smooth, gap-free and even in space."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import xarray as xr
from scipy import ndimage
from scipy.interpolate import make_interp_spline

from pdesift.core.result import Equation
from pdesift.core.runs import dims, is_even, names
from pdesift.dynamics.coefficients import known_ranges
from pdesift.dynamics.prediction.wiener import beam_modes, wiener_filter
from pdesift.dynamics.system import needed_variables

# The most frames, and points along each space axis, by the number of space dimensions.
LIMITS = {1: (512, 600), 2: (101, 112), 3: (32, 40)}
# Third and higher derivatives may need implicit steps, which cost more on a plane.
STIFF_PLANE_LIMITS = (101, 48)
# Coarser axes are refined to this many points, so that the boundary layer stays a small part.
FEWEST_POINTS = 32
FEWEST_SAMPLES = 5
# An axis is subsampled only while second differences stay under this share of the deviation.
MAX_SECOND_DIFFERENCE = 0.1
# A place that is missing in more than this share of the frames lies outside the domain.
MASKED_SHARE = 0.25


class Unpredictable(Exception):
    """The check cannot be made. The message says why."""


@dataclass(frozen=True)
class Window:
    # Time first.
    axes: dict[str, np.ndarray]
    values: dict[str, np.ndarray]
    # A sample of the error that noise leaves in each of `values`.
    error_sample: dict[str, np.ndarray]
    # Over space: False on a mask. Over time and space: False where a cell was missing.
    domain: np.ndarray
    measured: np.ndarray
    # Whether size limits cut some of the run off.
    cropped: bool
    noisy: bool

    def perturbed(self) -> "Window":
        """Return the window with its error sample added: data that is as plausible as its own."""
        return replace(self, values={n: v + self.error_sample[n] for n, v in self.values.items()})


def window_of(run: xr.Dataset, equations: Sequence[Equation]) -> Window:
    time, *space = dims(run)
    variables = needed_variables(equations)
    data = run[[name for name in names(run) if name in {v.name for v in variables}]]
    data = _where_defined(data, equations)
    stiff = len(space) == 2 and any(len(v.derivative) > 2 for v in variables)
    frames, points = STIFF_PLANE_LIMITS if stiff else LIMITS[len(space)]
    limits = {time: frames} | dict.fromkeys(space, points)
    leading = data[equations[0].lhs.name]
    chosen = {dim: _subsample_and_crop(leading, dim, limit) for dim, limit in limits.items()}
    cropped = any(part.stop - part.start < data.sizes[dim] for dim, part in chosen.items())
    data = data.isel(chosen).load()

    measured = np.logical_and.reduce([np.isfinite(v.values) for v in data.data_vars.values()])
    has_data = measured.reshape(len(measured), -1).any(axis=1)
    data, measured = data.isel({time: has_data}), measured[has_data]
    if min(measured.shape) < FEWEST_SAMPLES:
        raise Unpredictable(f"it takes {FEWEST_SAMPLES} points along each axis")
    domain = np.asarray(measured.mean(axis=0) >= 1 - MASKED_SHARE)
    if not domain.any():
        raise Unpredictable("too many cells are missing")

    axes = {dim: data[dim].values for dim in limits}
    modes = [beam_modes(axis) for axis in axes.values()]
    rng = np.random.default_rng(0)
    fields = {
        str(name): wiener_filter(_fill_gaps(values.values, axes[time], domain), modes, rng)
        for name, values in data.data_vars.items()
    }
    values = {name: field.values for name, field in fields.items()}
    error_sample = {name: field.error_sample for name, field in fields.items()}
    noisy = any(field.noisy for field in fields.values())
    window = Window(axes, values, error_sample, domain, measured, cropped, noisy)
    for index, dim in enumerate(space, 1):
        rough = any(field.rough[index] for field in fields.values())
        window = _resample_evenly(window, dim, rough, points)
    return window


def _where_defined(data: xr.Dataset, equations: Sequence[Equation]) -> xr.Dataset:
    """Crop the data to the part of the axes on which the varying coefficients are known."""
    ranges = known_ranges(equations)
    if not all(low < high for low, high in ranges.values()):
        raise Unpredictable("the varying coefficients are undetermined")
    return data.sel({dim: slice(*ends) for dim, ends in ranges.items() if dim in data.dims})


def _subsample_and_crop(field: xr.DataArray, dim: str, limit: int) -> slice:
    """Choose at most `limit` points of an axis.

    The axis is subsampled as far as the field's smoothness allows, then cropped to the stretch of
    highest variance.
    """
    length = field.sizes[dim]
    if length <= limit:
        return slice(0, length, 1)
    # A few lines suffice, and are all that is read of a run that is still on disk.
    others = {d: slice(n // 16, None, max(1, n // 8)) for d, n in field.sizes.items() if d != dim}
    lines = np.ma.masked_invalid(field.isel(others).transpose(dim, ...).values.reshape(length, -1))
    variance = np.abs(lines - lines.mean()) ** 2

    def roughness(step: int) -> float:
        return np.mean(abs(lines[2 * step :] - 2 * lines[step:-step] + lines[: -2 * step]) ** 2)

    # Noise adds the same to the second difference at every step.
    allowed = roughness(1) + MAX_SECOND_DIFFERENCE**2 * variance.mean()
    stride, enough = 1, -(-length // limit)
    while stride < enough and roughness(wider := min(enough, stride + 1 + stride // 2)) <= allowed:
        stride = wider
    span = min(length, stride * limit)
    total = np.concatenate([[0], np.cumsum(variance.filled(0).sum(axis=1))])
    start = int(np.argmax(total[span:] - total[: length - span + 1]))
    return slice(start, start + span, stride)


def _fill_gaps(values: np.ndarray, times: np.ndarray, domain: np.ndarray) -> np.ndarray:
    """Interpolate gaps in time. Cells outside the domain copy the nearest place inside it."""
    if np.isfinite(values).all():
        return values
    values = values.copy()
    for place in np.argwhere(domain & ~np.isfinite(values).all(axis=0)):
        series = values[(slice(None), *place)]
        known = np.isfinite(series)
        series[~known] = np.interp(times[~known], times[known], series[known])
    if domain.all():
        return values
    nearest = ndimage.distance_transform_edt(~domain, return_distances=False, return_indices=True)
    return values[(slice(None), *nearest)]


def _resample_evenly(window: Window, dim: str, rough: bool, limit: int) -> Window:
    """Resample one space axis. High-order differences on uneven points can be unstable."""
    old, index = window.axes[dim], list(window.axes).index(dim)
    intervals = round(np.ptp(old) / np.quantile(np.diff(old), 0.25)) * (2 if rough else 1)
    count = min(max(intervals + 1, FEWEST_POINTS), limit)
    if is_even(old) and count < 1.5 * len(old):
        return window
    new = np.linspace(old[0], old[-1], count)

    def resampled(values: np.ndarray) -> np.ndarray:
        return make_interp_spline(old, values, k=min(5, len(old) - 1), axis=index)(new)

    def between(flags: np.ndarray, axis: int) -> np.ndarray:
        return make_interp_spline(old, flags.astype(float), k=1, axis=axis)(new) > 0.999

    return replace(
        window,
        axes=window.axes | {dim: new},
        values={name: resampled(values) for name, values in window.values.items()},
        error_sample={name: resampled(values) for name, values in window.error_sample.items()},
        domain=between(window.domain, index - 1),
        measured=between(window.measured, index),
    )
