"""How each frequency is delayed and damped from one place to the next, as heat is in soil.

A wave exp(i omega t + kappa x) changes by the factor H = exp(kappa dx) between neighbouring
places. Welch's cross-spectra give H in each band of frequencies, wherever the two are coherent.
"""

import numpy as np
import xarray as xr
from scipy import signal

from pdesift.core.runs import spacing

FEWEST_FRAMES = 64
BANDS = 14
COHERENT = 0.9
# Where a wave has faded to this share of its power, what all sensors pick up alike takes over.
FADED = 0.01
# A band must have this share of the power of the strongest, or it holds only that one's leakage.
LEAST_POWER = 1e-5


def driven_waves(field: xr.DataArray) -> list[tuple[float, complex, complex]]:
    """Each band's frequency, its kappa, and the errors of kappa's parts as one complex number.

    `field` is (time, place), at even times and without gaps.
    """
    times, places = (field[dim].values for dim in field.dims)
    if len(times) < FEWEST_FRAMES:
        return []
    length = len(times) // 3
    segments = np.lib.stride_tricks.sliding_window_view(field.values, length, 0)[:: length // 4]
    segments = signal.detrend(segments) if np.isrealobj(segments) else segments
    window, slope = np.hanning(length), np.gradient(np.hanning(length))
    spectra, sloped = (np.fft.fft(segments * w)[..., : length // 2] for w in (window, slope))
    power = np.sum(np.abs(spectra) ** 2, axis=0)
    cross = np.sum(spectra[:, 1:] * spectra[:, :-1].conj(), axis=0)
    # Reassignment moves a bin to the frequency that its power really has.
    shifts = np.sum(sloped * spectra.conj(), axis=(0, 1)).imag / (power.sum(axis=0) + 1e-300)
    frequencies = 2 * np.pi * np.arange(length // 2) / length - shifts

    waves = []
    edges = 2 * np.pi / length * np.geomspace(1.9, length / 2, BANDS + 1)
    for low, high in zip(edges, edges[1:], strict=False):
        band = (low <= frequencies) & (frequencies < high)
        own, shared = power[:, band].sum(axis=1), cross[:, band].sum(axis=1)
        pairs = np.abs(shared) ** 2 > COHERENT * own[1:] * own[:-1]
        pairs &= np.minimum(own[1:], own[:-1]) > FADED * own.max()
        if pairs.sum() < 2 or own.max() < LEAST_POWER * power.max():
            continue
        logs = np.log(own[1:][pairs] / own[:-1][pairs]) / 2 + 1j * np.angle(shared[pairs])
        steps = np.diff(places)[pairs]
        kappa = logs.sum() / steps.sum()
        scatter = (logs - kappa * steps) / steps.sum() * np.sqrt(len(steps) / (len(steps) - 1))
        error = complex(np.linalg.norm(scatter.real), np.linalg.norm(scatter.imag))
        frequency = np.average(frequencies[band], weights=power[:, band].sum(axis=0))
        if abs(error) < 0.5 * abs(kappa):
            waves.append((frequency / spacing(times), kappa, error))
    return waves
