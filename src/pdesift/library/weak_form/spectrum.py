"""Tell signal from noise among a patch's Fourier modes, and choose the modes to regress on."""

from collections.abc import Sequence

import numpy as np

from pdesift.core.arrays import along, middle, part, sample
from pdesift.library.weak_form.axis import Axis

# In cycles per cell: modes above the first show the noise; those above the second may be aliased.
NOISE_BAND = (0.25, 0.43)
HIGHEST_USED = 0.35
# A mode holds signal if its neighbours' mean power, or its own, is this many times the noise.
NEIGHBOURS_ABOVE = 3.0
ITSELF_ABOVE = 15.0
WEAKEST = 1e-7  # of the strongest mode's power
ROUNDING = 1e-20


def power_spectrum(values: np.ndarray, axes: Sequence[Axis]) -> np.ndarray:
    """The power in each test function, in FFT order. White noise gives its variance."""
    values = values - values.mean()
    for index, axis in enumerate(axes):
        values = values * along(axis.taper / np.linalg.norm(axis.taper), index, len(axes))
        folded = part(values, index, 0, axis.period)
        for start in range(axis.period, axis.length, axis.period):
            rest = part(values, index, start, start + axis.period)
            part(folded, index, 0, rest.shape[index])[...] += rest
        values = folded
    spectrum = np.fft.fftn(values)
    return spectrum.real**2 + spectrum.imag**2


def noise_spectrum(power: np.ndarray) -> np.ndarray:
    """The noise's power in each mode.

    Measured noise is often filtered along one axis, or shared by a whole line. So the level at
    the high end of each axis is also followed across the other axes, and used where it is higher.
    """
    bands = []
    for length in power.shape:
        frequency = np.abs(np.fft.fftfreq(length))
        bands.append((frequency >= NOISE_BAND[0]) & (frequency <= NOISE_BAND[1]))
    # The median of an exponential distribution is ln 2 times its mean.
    slabs = [power.compress(band, axis) / np.log(2) for axis, band in enumerate(bands)]
    level = max(min(middle(sample(slab)) for slab in slabs), ROUNDING * power.max(), 1e-300)
    noise = np.full(power.shape, level)
    for axis, slab in enumerate(slabs):
        count = slab.shape[axis]
        local = np.partition(slab, count // 2, axis).take([count // 2], axis)
        local = _neighbourhood(local) / 3**power.ndim
        np.maximum(noise, np.where(local > 3 * level, local, 0), out=noise)
    # The taper leaks a little of the signal's band into quiet modes, which must not outweigh it.
    return np.maximum(noise, 0.3 * np.vdot(noise, power) / max(power.sum(), 1e-300))


def choose_modes(
    powers: Sequence[np.ndarray], noises: Sequence[np.ndarray], real: bool, fewest: int, most: int
) -> np.ndarray:
    """A mask of the modes where some field stands above its noise, at most `most` of them.

    A mode is judged by its neighbours. Judged by its own power, it would be kept when its noise
    happened to be large, which would bias the fit.
    """
    shape = powers[0].shape
    strength, signal = np.zeros(shape), np.zeros(shape, bool)
    for power, noise in zip(powers, noises, strict=True):
        around = _neighbourhood(power)
        neighbours = (around - power) / (3**power.ndim - 1)
        signal |= (neighbours > NEIGHBOURS_ABOVE * noise) | (power > ITSELF_ABOVE * noise)
        strength += around / max(around.max(), 1e-300)
    allowed = usable(shape, real)
    ranking = np.where(
        allowed, strength + (signal & (strength > WEAKEST)) * len(powers), -1
    ).ravel()
    count = min(
        max(np.count_nonzero(ranking > len(powers)), fewest), most, np.count_nonzero(allowed)
    )
    chosen = np.zeros(ranking.size, bool)
    chosen[np.argpartition(-ranking, count - 1)[:count]] = True
    return chosen.reshape(shape)


def usable(shape: tuple[int, ...], real: bool) -> np.ndarray:
    """Modes that are safe from aliasing. Those of a real field come in pairs, and one is enough."""
    allowed, sign = np.ones(shape, bool), np.zeros(shape)
    for axis, length in enumerate(shape):
        frequency = along(np.fft.fftfreq(length), axis, len(shape))
        allowed &= np.abs(frequency) <= HIGHEST_USED
        sign = np.where(sign == 0, frequency, sign)
    return allowed & (sign >= 0) if real else allowed


def _neighbourhood(values: np.ndarray) -> np.ndarray:
    """The sum over each mode and its neighbours, which wrap around."""
    for axis, length in enumerate(values.shape):
        wrapped = values.take(np.arange(-1, length + 1), axis, mode="wrap")
        values = part(wrapped, axis, 0, -2) + values + part(wrapped, axis, 2)
    return values
