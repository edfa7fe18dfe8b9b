"""Random smooth starts."""

from collections.abc import Callable

import numpy as np


def random_waves(x: np.ndarray, seed: int, modes: int, stream: int = 0) -> np.ndarray:
    """A periodic sum of the lowest modes, with random weights, and 1 as its largest size."""
    rng = np.random.default_rng([seed, stream])
    phase = 2 * np.pi * np.arange(len(x)) / len(x)
    weights, shifts = rng.standard_normal(modes), rng.uniform(0, 2 * np.pi, modes)
    waves = weights @ np.cos(np.outer(np.arange(1, modes + 1), phase) + shifts[:, None])
    return np.asarray(waves / np.abs(waves).max())


def random_start(modes: int, size: float = 1.0, mean: float = 0.0) -> Callable[..., np.ndarray]:
    """A model's `start`, which takes the parameter `seed`."""

    def start(x: np.ndarray, *, seed: int = 0) -> np.ndarray:
        return mean + size * random_waves(x, seed, modes)

    return start
