"""Test what pooling the displacements assumes: that they depend on neither time, place nor past."""

import numpy as np
import xarray as xr

from pdesift.density.histograms import PARTS

# In standard errors. A free walk passes each test in more than 999 of 1000 cases.
SIGNIFICANT = 5.0
# A change in the rate of spreading that is smaller than this share is not worth a refusal.
MATERIAL = 0.05
# Nor is a part whose steps differ from the rest by less than this share of their size.
MATERIAL_STEP_CHANGE = 0.1


def violated_assumptions(
    positions: np.ndarray, density: xr.Dataset, halves: list[xr.Dataset]
) -> list[str]:
    """Return a note on the first sign that no equation with constant coefficients can hold."""
    change = _change_of_spreading(density)
    error = np.sqrt(np.mean([(_change_of_spreading(half) - change) ** 2 for half in halves]))
    if abs(change) > max(SIGNIFICANT * error, MATERIAL):
        return [
            f"The displacements spread {abs(change):.0%} {'faster' if change > 0 else 'slower'} "
            "at the longer lags than at the shorter ones, so the steps depend on earlier ones or "
            "on the position. If their memory is short, keep every 10th value of the series."
        ]
    if _dickey_fuller(positions) < -SIGNIFICANT:
        return [
            "The series is pulled back towards its mean, so its drift depends on its position. "
            "An equation with constant coefficients cannot describe that."
        ]
    if _is_nonstationary(positions):
        return [
            "The steps differ in size or in drift from one part of the series to another: give a "
            "stretch in which they do not."
        ]
    return []


def _is_nonstationary(positions: np.ndarray) -> bool:
    steps = np.diff(positions)
    steps = steps[np.isfinite(steps)]
    if len(steps) < 2 * PARTS:
        return False
    steps = np.clip(steps, *np.quantile(steps, (0.05, 0.95)))
    sizes = np.abs(steps - steps.mean())
    for values in (steps, sizes):
        means = np.array([part.mean() for part in np.array_split(values, PARTS)])
        error = values.std() * np.sqrt(PARTS / len(values))
        if np.abs(means - values.mean()).max() > max(
            SIGNIFICANT * error, MATERIAL_STEP_CHANGE * sizes.mean()
        ):
            return True
    return False


def _dickey_fuller(positions: np.ndarray) -> float:
    """Dickey and Fuller's statistic: how a step correlates with the position before it.

    One sample lies between them, so that an error of measurement is never in both.
    """
    before, steps = positions[:-2], np.diff(positions)[1:]
    known = np.isfinite(before + steps)
    before, steps = before[known], steps[known]
    if len(steps) < 2 or not (before.std() and steps.std()):
        return 0.0
    return float(np.corrcoef(before, steps)[0, 1] * np.sqrt(len(steps)))


def _change_of_spreading(density: xr.Dataset) -> float:
    """How much faster the variance grows over the later lags than over the earlier, as a share."""
    first, middle, last = (0, (len(density.t) - 1) // 2, len(density.t) - 1)
    x, u = density.x.values, density.u.values
    a, b, c = (np.cov(x, aweights=u[lag], ddof=0) for lag in (first, middle, last))
    early, late = (b - a) / middle, (c - b) / (last - middle)
    return float(2 * (late - early) / (abs(early) + abs(late)))
