"""The first look: is anything wrong at all, and which cells are grossly wrong?"""

from collections.abc import Sequence

import numpy as np

from pdesift.cleaning.cells.stencil import NORMAL_MEDIAN, Stencil
from pdesift.core.arrays import middle, part, sample, window_sum

# Departures below this share of the field's spread are left to the finer rounds.
GROSS = 0.05
PASSES = 4


def only_noise(values: np.ndarray, coordinates: Sequence[np.ndarray]) -> bool:
    """Whether no difference along any axis is larger than Gaussian noise would make it."""
    largest_normal = np.sqrt(2 * np.log(values.size)) + 1.3
    for axis, coordinate in enumerate(coordinates):
        sizes = np.abs(Stencil(coordinate, axis, 4).apply(values))
        if not sizes.max() <= largest_normal * middle(sample(sizes)) / NORMAL_MEDIAN:
            return False
    return True


def median_of_three(values: np.ndarray) -> np.ndarray:
    """A running median along each axis in turn. It keeps slopes and steps as they are."""
    if np.iscomplexobj(values):
        return median_of_three(values.real) + 1j * median_of_three(values.imag)
    for axis in range(values.ndim):
        result = np.empty_like(values)
        left, centre, right = (part(values, axis, *ends) for ends in ((0, -2), (1, -1), (2, None)))
        _median(left, centre, right, out=part(result, axis, 1, -1))
        # At an edge the missing neighbour is extrapolated from the filtered values.
        for edge, near, far in ((0, 1, 2), (-1, -2, -3)):
            own, inner, deeper = (
                values.take(edge, axis),
                result.take(near, axis),
                result.take(far, axis),
            )
            _median(own, inner, 3 * inner - 2 * deeper, out=np.moveaxis(result, axis, 0)[edge, ...])
        values = result
    return values


def _median(a: np.ndarray, b: np.ndarray, c: np.ndarray, out: np.ndarray) -> None:
    np.maximum(np.minimum(a, b), np.minimum(np.maximum(a, b), c), out=out)


def neighbour_mean(values: np.ndarray, unknown: np.ndarray) -> np.ndarray:
    """`values`, with each unknown cell set to the mean of the nearest known ones."""
    filled = np.where(unknown, 0, values)
    pending = unknown
    while pending.any() and not pending.all():
        count = window_sum((~pending).astype(np.float32), 1)
        reached = pending & (count > 0)
        np.divide(window_sum(filled, 1), count, out=filled, where=reached)
        pending = pending & ~reached
    return filled


def screen(values: np.ndarray, missing: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
    """The gross outliers, a rough guess at the field, and the field's spread.

    A small median cannot see through a patch of outliers, so cells in crowded places are blanked
    and the median is taken again: a patch is peeled away in a few passes.
    """
    start = neighbour_mean(values, missing) if missing.any() else values
    guess = median_of_three(start)
    noise = middle(np.abs(sample(start) - sample(guess))[~sample(missing)]) / 0.5
    flagged = missing
    for _ in range(PASSES):
        spread = float(sample(guess).std())
        before, flagged = (
            flagged,
            missing | (np.abs(start - guess) > max(GROSS * spread, 4 * noise)),
        )
        crowded = window_sum(flagged.view(np.uint8), 1) > 0.6 * 3**values.ndim
        if np.count_nonzero(crowded & (flagged != before)) < 0.002 * values.size:
            break
        blank = flagged | (window_sum(crowded.view(np.uint8), 1) > 0.4 * 3**values.ndim)
        guess = median_of_three(neighbour_mean(start, blank))
    return flagged, guess, spread
