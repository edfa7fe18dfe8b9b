"""The first look: is anything wrong at all, and which cells are grossly wrong?"""

import numpy as np

from pdesift.cleaning.cells.islands import find_islands
from pdesift.cleaning.cells.stencil import NORMAL_MEDIAN, Stencil
from pdesift.core.arrays import middle, part, sample, window_sum

# Departures below this share of the field's spread are left to the finer rounds.
GROSS = 0.05
PASSES = 4


def only_noise(values: np.ndarray, coordinates: list[np.ndarray]) -> bool:
    """Whether no difference along any axis is larger than Gaussian noise would make it."""
    largest_normal = np.sqrt(2 * np.log(values.size)) + 1.3
    for axis in range(values.ndim):
        sizes = np.abs(Stencil(coordinates, axis, 4).apply(values))
        typical = sample(sizes)
        if not sizes.max() <= largest_normal * middle(typical[typical > 0]) / NORMAL_MEDIAN:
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
    bend = _bend(start)
    islands = find_islands(guess, max(GROSS * _spread(guess), 4 * noise))
    flagged = missing | islands
    if islands.any():
        guess = median_of_three(neighbour_mean(guess, flagged))
    for _ in range(PASSES):
        spread = _spread(guess)
        miss = np.abs(start - guess)
        # A cell that continues its neighbours smoothly is innocent, however bad the guess.
        before, flagged = (
            flagged,
            missing | islands | ((miss > max(GROSS * spread, 4 * noise)) & (miss < bend)),
        )
        packed = window_sum(flagged.view(np.uint8), 2 if values.ndim == 2 else 1)
        if not (
            (packed >= (19 if values.ndim == 2 else 0.8 * 3**values.ndim)) & (flagged != before)
        ).any():
            break
        crowded = window_sum(flagged.view(np.uint8), 1) > 0.6 * 3**values.ndim
        blank = flagged | (window_sum(crowded.view(np.uint8), 1) > 0.4 * 3**values.ndim)
        guess = median_of_three(neighbour_mean(start, blank))
    return flagged, guess, spread


def _bend(values: np.ndarray) -> np.ndarray:
    """The largest second difference through each cell; unlimited on the edges."""
    bend = np.zeros(values.shape, values.real.dtype)
    for axis in range(values.ndim):
        inner = part(bend, axis, 1, -1)
        np.maximum(inner, np.abs(np.diff(values, 2, axis)), out=inner)
        part(bend, axis, 0, 1)[...] = part(bend, axis, -1)[...] = np.inf
    return 1.5 * bend


def _spread(values: np.ndarray) -> float:
    return float(sample(values).std())
