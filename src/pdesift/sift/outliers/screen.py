"""Screen a field with a running median, to find gross outliers before the finer rounds."""

import numpy as np

from pdesift.numerics.arrays import (
    NORMAL_MEDIAN,
    median_among,
    middle,
    neighbours,
    part,
    sample,
    window_sum,
)
from pdesift.sift.measurement.noise import is_mixture
from pdesift.sift.outliers.shifted_patches import find_shifted_patches
from pdesift.sift.outliers.stencil import Stencil

# Departures below this share of the field's spread are left to the finer rounds.
GROSS = 0.05
# A cell lies in a patch of outliers if more than this share of the box around it is flagged.
CROWDED = 0.4
PASSES = 4
FILL_PASSES = 6


def only_noise(
    values: np.ndarray, coordinates: list[np.ndarray], least_noise: np.ndarray | np.float32
) -> bool:
    """Whether no difference along any axis is larger than Gaussian noise would make it."""
    largest_normal = np.sqrt(2 * np.log(values.size)) + 1.3
    for axis in range(values.ndim):
        stencil = Stencil(coordinates, axis, 4)
        sizes = np.abs(stencil.apply(values))
        typical = sample(sizes)
        typical = typical[typical > 0]
        even = middle(typical) / NORMAL_MEDIAN
        if not least_noise.ndim and is_mixture(typical):
            return False
        if not (sizes <= largest_normal * np.maximum(even, stencil.of_noise(least_noise))).all():
            return False
    return True


def median_of_three(values: np.ndarray) -> np.ndarray:
    """A running median along each axis in turn. It keeps slopes and steps as they are."""
    if np.iscomplexobj(values):
        return median_of_three(values.real) + 1j * median_of_three(values.imag)
    for axis in range(values.ndim):
        result = np.empty_like(values)
        left, centre, right = (part(values, axis, *ends) for ends in ((0, -2), (1, -1), (2, None)))
        median_among(left, centre, right, out=part(result, axis, 1, -1))
        # At an edge the missing neighbour is extrapolated from the filtered values.
        for edge, near, far in ((0, 1, 2), (-1, -2, -3)):
            own, inner, deeper = (
                values.take(edge, axis),
                result.take(near, axis),
                result.take(far, axis),
            )
            median_among(
                own, inner, 3 * inner - 2 * deeper, out=np.moveaxis(result, axis, 0)[edge, ...]
            )
        values = result
    return values


def neighbour_mean(values: np.ndarray, unknown: np.ndarray) -> np.ndarray:
    """`values`, with each unknown cell set to the mean of the nearest known ones."""
    filled = np.where(unknown, 0, values)
    pending, cells = unknown.copy(), np.flatnonzero(unknown)
    # Deep inside a hole the values do not matter, as they are never used.
    for _ in range(FILL_PASSES):
        if not len(cells):
            break
        around = neighbours(cells, values.shape, 2).reshape(-1, len(cells))
        count = np.count_nonzero(~pending.take(around), axis=0)
        reached = count > 0
        filled.reshape(-1)[cells[reached]] = (
            filled.take(around[:, reached]).sum(axis=0) / count[reached]
        )
        pending.reshape(-1)[cells[reached]] = False
        cells = cells[~reached]
    return filled


def screen(
    values: np.ndarray, missing: np.ndarray, least_noise: np.ndarray | np.float32
) -> tuple[np.ndarray, np.ndarray, float]:
    """Return a mask of the gross outliers, a rough estimate of the field, and its spread.

    A narrow median fails inside a patch of outliers. So cells with many flagged neighbours are
    blanked and the median is taken again, which removes a patch from its rim inwards.
    """
    start = neighbour_mean(values, missing) if missing.any() else values
    guess = median_of_three(start)
    spread, miss = _spread(guess), np.abs(start - guess)
    noise = np.maximum(least_noise, middle(sample(miss)[~sample(missing)]) / 0.5)
    certain = missing
    # Among many other outliers, the median itself is full of jumps.
    if np.mean(sample(miss > np.maximum(GROSS * spread, 4 * noise))) < 0.04:
        certain = missing | find_shifted_patches(guess, max(GROSS * spread, 4 * noise.max()))
        if (certain != missing).any():
            guess = median_of_three(neighbour_mean(guess, certain))
            spread, miss = _spread(guess), np.abs(start - guess)
    flagged = certain
    for _ in range(PASSES):
        cells = np.flatnonzero(miss > np.maximum(GROSS * spread, 4 * noise))
        wrong = _is_outlier(start, guess, cells)
        before, flagged = flagged, certain.copy()
        flagged.reshape(-1)[cells[wrong]] = True
        if not _has_patch(flagged, flagged != before):
            break
        count = window_sum(flagged.view(np.uint8), 1)
        crowded = count > CROWDED * 3**values.ndim
        packed = window_sum(count > 0.6 * 3**values.ndim, 1)
        guess = median_of_three(
            neighbour_mean(np.where(flagged, guess, start), flagged & crowded | packed)
        )
        spread, miss = _spread(guess), np.abs(start - guess)
    found = flagged & ~missing
    return flagged | _bad_lines(found) | _enclosed(found), guess, spread


def _spread(values: np.ndarray) -> float:
    return float(sample(values).std())


def _has_patch(flagged: np.ndarray, changed: np.ndarray) -> bool:
    """Whether a changed cell lies among far more flagged ones than chance would put there."""
    reach = 2 if flagged.ndim == 2 else 1
    packed = window_sum(flagged.view(np.uint8), reach) >= 0.75 * (2 * reach + 1) ** flagged.ndim
    return bool((packed & changed).any())


def _is_outlier(values: np.ndarray, guess: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """Tell outliers from real peaks and fronts, among the cells that the median changes."""
    own = values.take(cells)
    miss = np.abs(own - guess.take(cells))
    around = neighbours(cells, values.shape, 2)
    # The crest of a front is small beside its jump.
    jump = np.abs(guess.take(around[2]) - guess.take(around[1])).max(axis=0)
    bends = _second_differences(values.take(around), own) / miss
    # A peak bends gently along every axis, and a narrow ridge along one. A good cell among
    # outliers continues two of its neighbours.
    smooth = (bends.max(axis=0) < 0.25).any(axis=0) | (bends.min(axis=(0, 1)) < 0.03)
    wrong = (bends[1].max(axis=0) > 0.7) & (miss > 0.3 * jump)
    # A line that is shifted as a whole is smooth along itself too, but it has no flanks.
    unsure = np.flatnonzero(smooth & wrong)
    bends = _second_differences(
        values.take(neighbours(cells[unsure], values.shape, 3)), own[unsure]
    )
    flanks = np.minimum(
        *(bends[far] + np.abs(2 * bends[near] - bends[2]) for far, near in ((0, 1), (4, 3)))
    )
    wrong[unsure] = ((bends[2] > miss[unsure]) & (flanks < 0.05 * bends[2])).any(axis=0)
    return np.asarray(wrong)


def _second_differences(around: np.ndarray, own: np.ndarray) -> np.ndarray:
    """The sizes of the second differences along each axis through cells: (place, axis, cell)."""
    half = len(around) // 2
    line = np.concatenate([around[:half], np.broadcast_to(own, around[:1].shape), around[half:]])
    return np.abs(line[2:] + line[:-2] - 2 * line[1:-1])


def _enclosed(flagged: np.ndarray) -> np.ndarray:
    """Return the cells within a patch of outliers. Left unflagged, they would bias the refill."""
    near, wider = (window_sum(flagged.view(np.uint8), reach) for reach in (1, 2))
    return (near > 0.5 * 3**flagged.ndim) & (wider > min(0.5 * 5**flagged.ndim, 250))


def _bad_lines(flagged: np.ndarray) -> np.ndarray:
    """Flag the whole of each mostly flagged line, whose other cells would bias the refill."""
    usual = np.count_nonzero(flagged) / flagged.size
    completed = flagged
    for axis, length in enumerate(flagged.shape):
        bad = flagged.sum(axis, np.int32, keepdims=True) > (0.55 + usual / 2) * length
        completed = completed | bad if bad.any() else completed
    return completed
