"""Repair one block of a field: flag, refill and release cells, at rising orders of smoothness."""

import numpy as np

from pdesift.numerics.arrays import middle, neighbours, sample, window_sum
from pdesift.sift.outliers.fronts import limit_overshoot, on_front
from pdesift.sift.outliers.refill import refill
from pdesift.sift.outliers.screen import only_noise, screen
from pdesift.sift.outliers.smoothness import Smoothness
from pdesift.sift.outliers.stencil import Stencil

# Pure noise gives a surprise with a standard deviation of about 1.7.
FLAG_ABOVE = 7.0
RELEASE_BELOW = 5.0
# Rounds go on until what they newly find is this small a share of the field's energy.
SETTLED = 1e-8
MAX_ROUNDS = 10
# Outliers are cut to this many typical sizes, whose squares single precision still holds.
WILDEST = 1e15
# High orders follow a smooth field closely, but amplify noise above this share of its spread.
NOISY = 1e-2
SMOOTH_ORDER, NOISY_ORDER = 4, 3


def repair_block(
    data: np.ndarray, coordinates: list[np.ndarray], holes: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray]:
    """The flat indices of the cells to change, and their new values. `holes` are not refilled."""
    missing = np.isnan(data)
    known = sample(data.real)[~sample(missing)]
    centre = middle(known)
    # Single precision halves the work, and is enough once the offset and the units are gone.
    size = _typical_size(known - centre)
    measured = np.empty(data.shape, np.complex64 if np.iscomplexobj(data) else np.float32)
    with np.errstate(over="ignore"):
        np.multiply(data - centre, 1 / size, out=measured, casting="unsafe")
    np.clip(measured.view(np.float32), -WILDEST, WILDEST, out=measured.view(np.float32))
    if missing.all() or (not missing.any() and only_noise(measured, coordinates)):
        return np.empty(0, np.intp), np.empty(0, data.dtype)
    flagged, guess, spread = screen(measured, missing)
    spread = spread or 1.0
    guess, measured = guess / spread, measured / spread
    values = np.where(flagged, guess, measured)
    flagged = flagged if holes is None else flagged & ~holes

    order, repeated = 2, False
    for _ in range(MAX_ROUNDS):
        stencils = [Stencil(coordinates, axis, order) for axis in range(data.ndim)]
        model = Smoothness(values, stencils, flagged, holes)
        surprise = model.surprise()
        found = _new_outliers(values, model, surprise, flagged)
        flagged.reshape(-1)[found] = True
        # At an unchanged order, most refills still stand.
        cells = np.flatnonzero(
            flagged & window_sum(flagged & (surprise > 0.5), 2) if repeated else flagged
        )
        highest = NOISY_ORDER if model.noise > NOISY else SMOOTH_ORDER
        refill(values, cells, model, 0.1 if order >= highest else 1.0)
        limit_overshoot(
            values, cells[np.abs(values.take(cells) - guess.take(cells)) > 0.5], flagged
        )
        news = np.sum(np.abs(values.take(found) - measured.take(found)) ** 2) / data.size

        _release(values, measured, cells, flagged, model)

        repeated = order >= highest
        if repeated and news <= SETTLED + 0.01 * model.noise**2:
            break
        order += not repeated
    # No refill follows, so a cell inside a patch can now be cleared too.
    cells = np.flatnonzero(flagged)
    change = np.abs(values.take(cells) - measured.take(cells))
    cells = cells[~(change * model.sharpness.take(cells) < RELEASE_BELOW)]
    return cells, values.take(cells).astype(data.dtype) * (spread * size) + centre


def _typical_size(values: np.ndarray) -> float:
    """The median size, leaving out the tails of a localised field, which can be ever so small."""
    sizes = np.sort(np.abs(values[values != 0]))
    if len(sizes) < 2:
        return 1.0
    return float(max(sizes[len(sizes) // 2], 1e-6 * sizes[-len(sizes) // 50 - 1]))


def _new_outliers(
    values: np.ndarray, model: Smoothness, surprise: np.ndarray, flagged: np.ndarray
) -> np.ndarray:
    """Flat indices. An outlier's neighbours are surprising too, and must be told from it."""
    cells = np.flatnonzero((surprise > FLAG_ABOVE) & ~flagged)
    height = surprise.take(cells)
    miss = height / model.sharpness.take(cells)
    # A neighbour lies in some stencil that misses the outlier, and so is small...
    keep = model.error_bound(cells) > 0.2 * miss
    cells, height, miss = cells[keep], height[keep], miss[keep]
    # ...or, in noise, is at least less surprising than the outlier.
    heights = np.zeros(values.size, np.float32)
    heights[cells] = height
    keep = height >= 0.8 * heights.take(neighbours(cells, values.shape, 1)).max(axis=(0, 1))
    return cells[keep & ~on_front(values, cells, values, miss)]


def _release(
    values: np.ndarray,
    measured: np.ndarray,
    cells: np.ndarray,
    flagged: np.ndarray,
    model: Smoothness,
) -> None:
    """Give back their measurements to the refilled cells that turn out to be right."""
    change = np.abs(values.take(cells) - measured.take(cells))
    doubtful = change * model.sharpness.take(cells) < RELEASE_BELOW
    doubtful |= on_front(values, cells, measured, change)
    flagged.reshape(-1)[cells[doubtful]] = False
    # Inside a patch the refill is too unsure to clear a cell, which would then anchor it.
    inside = window_sum(flagged.view(np.uint8), 1).take(cells) > 0.4 * 3**values.ndim
    released = doubtful & ~inside
    flagged.reshape(-1)[cells] = ~released
    released = cells[released]
    values.reshape(-1)[released] = measured.take(released)
