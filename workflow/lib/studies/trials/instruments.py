"""Flaws of instruments. Each takes a field's values as (t, x), and a random generator."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator
from scipy import ndimage
from scipy.interpolate import CubicSpline

from workflow.lib.studies.trials.problem import Case, Noise, Problem, generator


@dataclass(frozen=True)
class Flaw:
    measure: Callable[[np.ndarray, Generator], np.ndarray]
    noise: Noise = "other"

    def on(self, case: Case) -> Case:
        def flawed(seed: int) -> Problem:
            clean = case(seed)
            values = self.measure(clean.data.values, generator(seed, "flaw"))
            return replace(clean, data=clean.data.copy(data=values), noise=self.noise)

        return flawed


def white(u: np.ndarray, rng: Generator, level: float | np.ndarray = 0.01) -> np.ndarray:
    """Noise as a share of the field's spread: by default, the floor that every instrument has."""
    return level * u.std() * rng.standard_normal(u.shape)


def blurred(u: np.ndarray, rng: Generator, level: float, widths: tuple[int, int]) -> np.ndarray:
    """Noise that is correlated over these numbers of frames and cells."""
    noise = ndimage.gaussian_filter(rng.standard_normal(u.shape), widths)
    return level * u.std() * noise / noise.std()


def rounded(u: np.ndarray, bits: int) -> np.ndarray:
    step = np.ptp(u) / (2**bits - 1)
    return np.round(u / step) * step


def multiplied(u: np.ndarray, rng: Generator) -> np.ndarray:
    return u * (1 + 0.1 * rng.standard_normal(u.shape))


def counted(u: np.ndarray, rng: Generator, peak: int) -> np.ndarray:
    """Photon counts, of which the brightest cell expects `peak`."""
    low, gain = min(u.min(), 0), peak / np.ptp(u)
    return rng.poisson((u - low) * gain) / gain + low


def jittered(u: np.ndarray, rng: Generator) -> np.ndarray:
    """Frames are taken a little before or after their stated times."""
    frames = np.arange(len(u))
    taken = np.clip(frames + 0.3 * rng.standard_normal(len(u)), 0, frames[-1])
    return CubicSpline(frames, u)(taken) + white(u, rng)


def stuck(u: np.ndarray, rng: Generator) -> np.ndarray:
    """From some time on, 3% of the sensors repeat their last value."""
    u, sensors = u + white(u, rng), u.shape[1]
    for sensor in rng.choice(sensors - 1, max(int(0.03 * sensors), 1), replace=False):
        frame = rng.integers(len(u) // 2)
        u[frame:, sensor] = u[frame, sensor]
    return u


def repeated(u: np.ndarray, rng: Generator) -> np.ndarray:
    """One frame in ten is a copy of the one before it."""
    fresh = rng.random(len(u)) >= 0.1
    return (u + white(u, rng))[np.maximum.accumulate(np.arange(len(u)) * fresh)]


def salted(u: np.ndarray, rng: Generator, share: float) -> np.ndarray:
    return np.where(rng.random(u.shape) < share, u.max(), u + white(u, rng))


def humming(u: np.ndarray, rng: Generator) -> np.ndarray:
    hum = np.sin(0.9 * np.arange(len(u))[:, None] + rng.random())
    return u + 0.1 * u.std() * hum + white(u, rng)


def interpolated(u: np.ndarray, rng: Generator) -> np.ndarray:
    """Only every fifth cell was measured, and a spline fills in the rest."""
    cells = np.arange(u.shape[1])
    return CubicSpline(cells[::5], (u + white(u, rng, 0.05))[:, ::5], axis=1)(cells)


def uneven(u: np.ndarray, rng: Generator) -> np.ndarray:
    """The sensors in one stretch are ten times as noisy as the others."""
    place = np.arange(u.shape[1]) / u.shape[1]
    return u + white(u, rng, np.where((place > 0.25) & (place < 0.55), 0.1, 0.01))


def magnitude(u: np.ndarray, rng: Generator) -> np.ndarray:
    """Of a complex signal in noise."""
    return np.hypot(u + white(u, rng, 0.05), white(u, rng, 0.05))


def blotched(u: np.ndarray, rng: Generator) -> np.ndarray:
    """Six oval blotches, each 7 cells wide, come and go."""
    frames, cells = np.indices(u.shape)
    blotches = np.zeros(u.shape)
    for frame, cell in rng.uniform(0.1, 0.9, (6, 2)) * u.shape:
        blotches += (1 - ((frames - frame) / 12) ** 2 - ((cells - cell) / 4) ** 2).clip(0)
    return u - 0.8 * u.std() * blotches + white(u, rng, 0.02)


def disturbed(u: np.ndarray, rng: Generator) -> np.ndarray:
    """A source of rumble moves along the sensors."""
    frames, cells = np.indices(u.shape)
    path = u.shape[1] * (rng.uniform(0.2, 0.4) + 0.4 * frames / len(u))
    rumble = blurred(u, rng, 0.4, (1, 1)) * np.exp(-(((cells - path) / 4) ** 2))
    return u + rumble + white(u, rng, 0.02)
