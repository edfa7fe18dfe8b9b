"""Tell signal from noise among a patch's Fourier modes, and choose the modes to regress on."""

from collections.abc import Sequence

import numpy as np

from pdesift.numerics.arrays import along, middle, part, sample
from pdesift.sift.measurement.noise import in_noise_band
from pdesift.sift.thresholds import ROW_ABOVE_NOISE
from pdesift.sift.weak_form.taper import Taper

# In cycles per cell. Modes above this may be aliased.
HIGHEST_USED = 0.35
# A mode holds signal whatever its neighbours do, if its power is this many times the noise's.
ITSELF_ABOVE = 15.0
# As shares of the strongest mode's power: the least that counts as signal, and the least noise.
WEAKEST = 1e-7
ROUNDING = 1e-20


class Spectrum:
    """A field's power in each test function, and how much of that is noise."""

    def __init__(self, values: np.ndarray, axes: Sequence[Taper], least_noise: float) -> None:
        self.power = _power(values, axes)
        self.nearby = _neighbourhood(self.power) / 3**values.ndim
        noise, lowest = _noise(self.power)
        self.variance = max(float(noise.mean()), least_noise)
        under_signal = float(np.vdot(noise, self.power) / (self.power.sum() + 1e-300))
        self.colour = max(under_signal, least_noise) / max(lowest, least_noise)
        # The taper leaks a little of the signal into quiet modes, which must not outweigh it.
        self.noise = np.maximum(noise, max(0.3 * under_signal, least_noise))


def _power(values: np.ndarray, axes: Sequence[Taper]) -> np.ndarray:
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


def _noise(power: np.ndarray) -> tuple[np.ndarray, float]:
    """The noise's power in each mode, and its lowest level.

    Measured noise is often filtered along one axis, or shared by a whole line. So the level at
    the high end of each axis is also followed across the other axes, and used where it is higher.
    """
    bands = [in_noise_band(np.fft.fftfreq(length)) for length in power.shape]
    # The median of an exponential distribution is ln 2 times its mean.
    slabs = [power.compress(band, axis) / np.log(2) for axis, band in enumerate(bands)]
    level = max(min(middle(sample(slab)) for slab in slabs), ROUNDING * power.max(), 1e-300)
    noise = np.full(power.shape, level)
    for axis, slab in enumerate(slabs):
        count = slab.shape[axis]
        local = np.partition(slab, count // 2, axis).take([count // 2], axis)
        local = _neighbourhood(local) / 3**power.ndim
        np.maximum(noise, np.where(local > 3 * level, local, 0), out=noise)
    return noise, level


def choose_modes(spectra: Sequence[Spectrum], real: bool, fewest: int, most: int) -> np.ndarray:
    """A mask of the modes where some field stands above its noise, at most `most` of them.

    A mode is judged by its neighbours. Judged by its own power, it would be kept when its noise
    happened to be large, which would bias the fit.
    """
    shape = spectra[0].power.shape
    strength, signal = np.zeros(shape), np.zeros(shape, bool)
    box = 3 ** len(shape)
    for each in spectra:
        neighbours = (box * each.nearby - each.power) / (box - 1)
        signal |= neighbours > ROW_ABOVE_NOISE * each.noise
        signal |= each.power > ITSELF_ABOVE * each.noise
        strength += each.nearby / max(each.nearby.max(), 1e-300)
    allowed = usable(shape, real)
    ranking = np.where(
        allowed, strength + (signal & (strength > WEAKEST)) * len(spectra), -1
    ).ravel()
    wanted = max(int(np.count_nonzero(ranking > len(spectra))), fewest)
    count = min(wanted, most, int(np.count_nonzero(allowed)))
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
