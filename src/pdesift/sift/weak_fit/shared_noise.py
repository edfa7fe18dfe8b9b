"""Errors that a whole frame or a sensor shares: flicker, offsets, gains and a jittering clock.

They move many rows at once, so they do not average out as the rows' own variances suggest. High
differences from frame to frame, or from sensor to sensor, hold no signal and are a sample of them,
whatever their form. Its effect on the coefficients is summed within each frame or sensor, as in a
cluster-robust covariance.
"""

from collections.abc import Iterator

import numpy as np

from pdesift.sift.thresholds import FAINTEST, NEARLY_WHITE
from pdesift.sift.weak_fit.design import Design
from pdesift.sift.weak_fit.noise_propagation import PatchNoise

ORDER = 6
GAIN = 924**0.5  # of those differences, on white noise
# A few frames can carry most of the effect, so those near them serve as further samples.
SHIFTS = (-6, -3, 0, 3, 6)
# Along a shorter axis, too few of them are free of the edges.
SHORTEST = 24


def with_shared_noise(
    covariance: np.ndarray, design: Design, model: np.ndarray, scores: np.ndarray
) -> np.ndarray:
    """The covariance of the sums of rows that `scores` weights, raised where the sample asks it."""
    library = design.library
    white = all(patch.colour <= NEARLY_WHITE for patch in library.patches)
    if white or not design.is_real or max(library.about["noise_level"].values()) < FAINTEST:
        return covariance
    combination = design.combination(model)[:, 0]
    parts = zip(library.patches, design.noises, library.by_patch(scores), strict=True)
    sampled = np.sum([_covariances(p.fields, n, combination, rows) for p, n, rows in parts], axis=0)
    for sample in sampled:
        covariance = _larger(covariance, sample)
    return covariance


def _larger(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """In the directions that make both covariances diagonal, the larger of their variances."""
    units = np.sqrt(first.diagonal() + second.diagonal()) + 1e-150
    # Nearly equal terms make the sum singular to rounding, so it has no Cholesky factor.
    squares, axes = np.linalg.eigh((first + second) / units / units[:, None])
    roots = np.sqrt(squares.clip(1e-12))
    whiten = axes / roots / units[:, None]
    shares, directions = np.linalg.eigh(whiten.T @ second @ whiten)
    added = units[:, None] * axes * roots @ directions * np.sqrt((2 * shares - 1).clip(0, 1))
    return np.asarray(first + added @ added.T)


def _covariances(
    fields: dict[str, np.ndarray], noise: PatchNoise, combination: np.ndarray, rows: np.ndarray
) -> np.ndarray:
    """By frames, and by sensors: (2, sum, sum)."""
    patch, operator = noise.patch, noise.operator(combination)
    waves, total = patch.transform.spread(rows, real=True), np.zeros((2, *rows.shape[1:] * 2))
    for source in operator.sources:
        name = source[0]
        effects = operator.to_cells(source, waves) / np.sqrt(patch.profile.get(name, 1))
        for axis, across in enumerate([tuple(range(2, effects.ndim)), (1,)]):
            if patch.shape[axis] >= SHORTEST:
                for errors in _samples(fields[name], axis):
                    sums = (effects * errors).sum(axis=across).reshape(len(effects), -1)
                    total[axis] += sums @ sums.T / len(SHIFTS)
    return total


def _samples(values: np.ndarray, axis: int) -> Iterator[np.ndarray]:
    differences = np.diff(values, ORDER, axis) / GAIN
    places = np.arange(values.shape[axis]) - ORDER // 2
    return (differences.take(np.abs(places + shift), axis, mode="clip") for shift in SHIFTS)
