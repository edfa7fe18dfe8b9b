"""Take Gaussian noise out of a field before it serves as start and boundary values.

This is a Wiener filter: a mode whose neighbourhood has the power P is multiplied by 1 - N / P,
where N is the noise's power. The modes along each axis are the eigenvectors of the roughness
penalty D'D of `numerics.smoothing`, which are the vibration modes of a free beam. Unlike Fourier
modes, they assume neither periodic ends nor even spacing. Unlike a fixed penalty, the filter needs
no setting, and it also estimates the error that it leaves.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import linalg, ndimage

from pdesift.numerics.arrays import apply
from pdesift.numerics.smoothing import roughness_operator

# Modes are averaged with their neighbours, this many along each axis, to estimate their power.
NEIGHBOURS = 5
# A mode is kept where that power is over this many times the noise's; chance rarely gets there.
SIGNIFICANT = 2.0
# No data is taken to be more exact than this share of its standard deviation.
NOISE_FLOOR = 1e-3
# An axis is rough if the upper three quarters of its modes hold over this share of the variance.
ROUGH_SHARE = 1e-4


class Filtered(NamedTuple):
    values: np.ndarray
    # A random field of the size and smoothness of the error that is left in `values`.
    error_sample: np.ndarray
    # The axes along which finite differences would be poor without a finer grid.
    rough: list[bool]
    noisy: bool


def beam_modes(points: np.ndarray) -> np.ndarray:
    """Return the modes as orthonormal columns, from the smoothest to the roughest."""
    unit = (points - points[0]) / np.ptp(points) * len(points)
    bends = roughness_operator(unit, 2).toarray()
    return linalg.eigh(bends.T @ bends, driver="evd")[1]


def wiener_filter(
    values: np.ndarray, modes: Sequence[np.ndarray], rng: np.random.Generator
) -> Filtered:
    """`values` has no gaps and has time first; `modes` holds each axis's `beam_modes`."""
    mean = values.mean()
    amplitudes = _along_axes([m.T for m in modes], values - mean)
    power = np.abs(amplitudes) ** 2
    noise = _noise_power(power, np.iscomplexobj(values))
    filtered = _shrink(amplitudes, noise)

    # Filtering the estimate again, with fresh noise, is a bootstrap sample of its error.
    least = np.maximum(noise, NOISE_FLOOR**2 * power.mean())
    draws = rng.standard_normal(values.shape)
    if np.iscomplexobj(values):
        draws = (draws + 1j * rng.standard_normal(values.shape)) / np.sqrt(2)
    error_sample = _shrink(filtered + np.sqrt(least) * draws, least) - filtered

    kept = np.abs(filtered) ** 2
    upper = (kept.swapaxes(0, axis)[n // 4 :].sum() for axis, n in enumerate(values.shape))
    rough = [bool(part > ROUGH_SHARE * kept.sum()) for part in upper]
    noisy = bool(noise.mean() > NOISE_FLOOR**2 * power.mean())
    return Filtered(
        mean + _along_axes(modes, filtered), _along_axes(modes, error_sample), rough, noisy
    )


def _noise_power(power: np.ndarray, is_complex: bool) -> np.ndarray:
    """Estimate the noise from the roughest space modes, per time mode: sensors filter in time."""
    corner = power[(slice(None), *(slice(3 * n // 4, None) for n in power.shape[1:]))]
    # The median of a squared standard normal number, complex or real.
    median = np.log(2) if is_complex else 0.455
    per_mode = np.median(corner.reshape(len(power), -1), axis=1) / median
    pooled = ndimage.uniform_filter1d(per_mode, 3 * NEIGHBOURS)
    return np.maximum(pooled, 0).reshape(-1, *[1] * (power.ndim - 1))


def _shrink(amplitudes: np.ndarray, noise: np.ndarray) -> np.ndarray:
    local = ndimage.uniform_filter(np.abs(amplitudes) ** 2, NEIGHBOURS)
    kept = local > SIGNIFICANT * noise
    return amplitudes * kept * (1 - noise / np.where(kept, local, 1))


def _along_axes(matrices: Sequence[np.ndarray], values: np.ndarray) -> np.ndarray:
    for axis, matrix in enumerate(matrices):
        values = apply(matrix, values, axis)
    return values
