"""Repair one block of a field: flag, refill and release cells, at rising orders of smoothness."""

from collections.abc import Sequence

import numpy as np

from pdesift.cleaning.cells.refill import refill
from pdesift.cleaning.cells.screen import only_noise, screen
from pdesift.cleaning.cells.smoothness import Smoothness
from pdesift.cleaning.cells.stencil import Stencil
from pdesift.core.arrays import middle, sample

# Pure noise gives a surprise with a standard deviation of about 1.7.
FLAG_ABOVE = 7.0
RELEASE_BELOW = 5.0
MAX_ROUNDS = 14
LOG = []


def repair_block(
    data: np.ndarray, coordinates: Sequence[np.ndarray], holes: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray]:
    """The repaired values and the mask of changed cells. Cells in `holes` are not refilled."""
    missing = np.isnan(data)
    if missing.all() or (not missing.any() and only_noise(data, coordinates)):
        return data, np.zeros(data.shape, bool)
    centre = middle(sample(data.real)[~sample(missing)])
    flagged, guess, spread = screen(data - centre, missing)
    spread = spread or 1.0
    measured = (data - centre) / spread
    values = np.where(flagged, guess / spread, measured)
    if holes is not None:
        flagged = flagged & ~holes

    order = 2
    for _ in range(MAX_ROUNDS):
        stencils = [Stencil(c, axis, order) for axis, c in enumerate(coordinates)]
        model = Smoothness(values, stencils, flagged | missing, holes)
        found = _peaks(model.surprise(), flagged)
        flagged.flat[found] = True
        refill(values, flagged, model)

        cells = np.flatnonzero(flagged)
        change = np.abs(values.take(cells) - measured.take(cells)) * model.sharpness.take(cells)
        released = cells[change < RELEASE_BELOW]
        flagged.flat[released] = False
        values.flat[released] = measured.take(released)

        LOG.append((order, len(found), len(released), model.noise))
        highest = _highest_order(model.noise)
        if order >= highest and len(found) <= 0.002 * len(cells):
            break
        order = min(order + 1, highest)
    return np.where(flagged, values * spread + centre, data), flagged


def _highest_order(noise: float) -> int:
    """High orders follow a smooth field closely, but amplify its noise."""
    return 3 if noise > 3e-3 else 4 if noise > 3e-4 else 5 if noise > 3e-5 else 6


def _peaks(surprise: np.ndarray, flagged: np.ndarray) -> np.ndarray:
    """Flat indices of new outliers. An outlier's neighbours are surprising too, but less so."""
    cells = np.flatnonzero((surprise > FLAG_ABOVE) & ~flagged)
    height = surprise.take(cells)
    keep = np.ones(len(cells), bool)
    for stride in np.array(surprise.strides) // surprise.itemsize:
        for shift in (-stride, stride):
            keep &= height >= surprise.take(cells + shift, mode="clip")
    return cells[keep]
