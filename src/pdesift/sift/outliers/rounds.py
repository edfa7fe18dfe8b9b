"""Repair one block of a field, in rounds that use differences of rising order.

Each round flags the cells with large leave-one-out residuals, refills all flagged cells from the
others, and releases those whose measurements agree with their refills.
"""

import numpy as np

from pdesift.numerics.arrays import boxes_around, middle, neighbours, sample, window_sum
from pdesift.sift.outliers.coherence import is_signal
from pdesift.sift.outliers.fronts import limit_overshoot, on_front
from pdesift.sift.outliers.refill import refill
from pdesift.sift.outliers.screen import CROWDED, only_noise, screen
from pdesift.sift.outliers.smoothness import Smoothness
from pdesift.sift.outliers.stencil import Stencil
from pdesift.sift.thresholds import FLAG_ABOVE, RELEASE_BELOW

# Rounds go on until what they newly find is this small a share of the field's energy.
TOLERANCE = 1e-8
MAX_ROUNDS = 10
# Outliers are cut to this many typical sizes, whose squares single precision still holds.
LARGEST_VALUE = 1e15
# High orders follow a smooth field closely, but amplify noise above this share of its spread.
NOISY = 1e-2
SMOOTH_ORDER, NOISY_ORDER = 4, 3


def repair_block(
    data: np.ndarray,
    coordinates: list[np.ndarray],
    holes: np.ndarray | None,
    noise: np.ndarray | None,
) -> tuple[np.ndarray, np.ndarray]:
    """Return the flat indices of the cells to change, and their values. `holes` are skipped.

    `noise` is the standard deviation of each cell's noise, if that is uneven.
    """
    missing = np.isnan(data)
    known = sample(data.real)[~sample(missing)]
    centre = middle(known)
    # Single precision halves the work, and is enough once the offset and the units are gone.
    size = _typical_size(known - centre)
    measured = np.empty(data.shape, np.complex64 if np.iscomplexobj(data) else np.float32)
    with np.errstate(over="ignore"):
        np.multiply(data - centre, 1 / size, out=measured, casting="unsafe")
    np.clip(measured.view(np.float32), -LARGEST_VALUE, LARGEST_VALUE, out=measured.view(np.float32))
    least_noise = np.float32(0) if noise is None else (noise / size).astype(np.float32)
    if missing.all() or (not missing.any() and only_noise(measured, coordinates, least_noise)):
        return np.empty(0, np.intp), np.empty(0, data.dtype)
    flagged, guess, spread = screen(measured, missing, least_noise)
    spread = spread or 1.0
    guess /= spread
    measured /= spread
    values, cells = measured.copy(), np.flatnonzero(flagged)
    values.reshape(-1)[cells] = guess.take(cells)
    flagged = flagged if holes is None else flagged & ~holes

    order, repeated = 2, False
    for _ in range(MAX_ROUNDS):
        stencils = [Stencil(coordinates, axis, order) for axis in range(data.ndim)]
        model = Smoothness(values, stencils, flagged, holes, least_noise / spread)
        bounds = np.abs(model.gradient) / model.least_inverse_std
        found = _new_outliers(values, model, bounds, flagged)
        flagged.reshape(-1)[found] = True
        # At an unchanged order, most refills still stand.
        cells = np.flatnonzero(
            flagged & window_sum(flagged & (bounds > 0.7), 2) if repeated else flagged
        )
        highest = NOISY_ORDER if model.noise > NOISY else SMOOTH_ORDER
        roughness = refill(values, cells, model, 0.1 if order >= highest else 1.0)
        far = np.abs(values.take(cells) - guess.take(cells)) > 0.5
        limit_overshoot(values, cells[far], flagged)
        new_energy = np.sum(np.abs(values.take(found) - measured.take(found)) ** 2) / data.size

        _release(values, measured, cells, flagged, roughness)

        repeated = order >= highest
        if repeated and new_energy <= TOLERANCE + 0.01 * model.noise**2:
            break
        order += not repeated
    # No refill follows, so a cell inside a patch can now be cleared too.
    cells = np.flatnonzero(flagged)
    change = np.abs(values.take(cells) - measured.take(cells))
    small = change * model.least_inverse_std.take(cells) < RELEASE_BELOW
    small[small] = change[small] * model.inverse_std(cells[small]) < RELEASE_BELOW
    cells = cells[~small]
    if len(wrong := cells[~missing.take(cells)]):
        signal = is_signal(measured.take(wrong) - values.take(wrong), wrong, data.shape)
        cells = np.setdiff1d(cells, wrong[signal], assume_unique=True) if signal.any() else cells
    return cells, values.take(cells).astype(data.dtype) * (spread * size) + centre


def _typical_size(values: np.ndarray) -> float:
    """The median size, leaving out the tails of a localised field, which can be ever so small."""
    sizes = np.sort(np.abs(values[values != 0]))
    if len(sizes) < 2:
        return 1.0
    return float(max(sizes[len(sizes) // 2], 1e-6 * sizes[-len(sizes) // 50 - 1]))


def _new_outliers(
    values: np.ndarray, model: Smoothness, bounds: np.ndarray, flagged: np.ndarray
) -> np.ndarray:
    """Return flat indices. An outlier's neighbours have large residuals too, and are left out.

    `bounds` are the sizes of the standardised residuals, or somewhat more.
    """
    cells = np.flatnonzero((bounds > FLAG_ABOVE) & ~flagged)
    inverse_std = model.inverse_std(cells)
    height = np.abs(model.gradient.take(cells)) / inverse_std
    miss = height / inverse_std
    # A neighbour lies in some stencil that misses the outlier, and so is small...
    keep = height > FLAG_ABOVE
    keep[keep] = model.error_bound(cells[keep]) > 0.2 * miss[keep]
    cells, height, miss = cells[keep], height[keep], miss[keep]
    # ...or, in noise, at least has a smaller residual than the outlier.
    heights = np.zeros(values.size, np.float32)
    heights[cells] = height
    keep = height >= 0.8 * heights.take(neighbours(cells, values.shape, 1)).max(axis=(0, 1))
    return cells[keep][~on_front(values, cells[keep], values, miss[keep])]


def _release(
    values: np.ndarray,
    measured: np.ndarray,
    cells: np.ndarray,
    flagged: np.ndarray,
    roughness: np.ndarray,
) -> None:
    """Unflag the refilled cells whose measurements agree with the refill, and restore those."""
    change = np.abs(values.take(cells) - measured.take(cells))
    plausible = change < RELEASE_BELOW * roughness
    plausible |= on_front(values, cells, measured, change)
    cells = cells[plausible]
    flagged.put(cells, False)
    # Inside a patch of outliers the refill is too uncertain to vouch for a cell, and a wrong cell
    # that is released would pull the next refill towards itself.
    inside = flagged.take(boxes_around(cells, values.shape)).sum(axis=0) > CROWDED * 3**values.ndim
    flagged.put(cells[inside], True)
    values.put(cells[~inside], measured.take(cells[~inside]))
