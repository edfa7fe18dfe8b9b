"""The density of a trajectory's displacements against the time that they took (PDE-FIND, 2.4)."""

from dataclasses import dataclass
from types import EllipsisType

import numpy as np
import xarray as xr
from scipy.linalg import hadamard

from pdesift.core.errors import InputError

# The series is counted in this many consecutive parts, whose scatter gives the standard errors.
PARTS = 16
# The histograms reach this many deviations to either side; for a Gaussian, half of the central
# 68% is one deviation, and unlike the deviation itself it ignores a few wild values.
REACH, ONE_DEVIATION = 5.0, (0.16, 0.84)
# The dither, in units of a rounded series' resolution. This damps the rounding's ripple to 1e-4.
DITHER = 0.7


@dataclass(frozen=True)
class Histograms:
    # The displacements in each (part, lag, bin), and in each (part, lag) with those out of range.
    counts: np.ndarray
    totals: np.ndarray
    times: np.ndarray
    centres: np.ndarray

    def halves(self) -> list[xr.Dataset]:
        """Densities from halves of the series, chosen so that their errors are uncorrelated.

        An estimate from a half differs from that from the whole by the latter's standard error.
        """
        return [self.density(signs > 0) for signs in hadamard(PARTS)[1:]]

    def density(self, kept: np.ndarray | EllipsisType = ...) -> xr.Dataset:
        """The run u(t, x), from all parts of the series or from some."""
        width = self.centres[1] - self.centres[0]
        values = self.counts[kept].sum(axis=0) / self.totals[kept].sum(axis=0)[:, None] / width
        return xr.Dataset({"u": (("t", "x"), values)}, {"t": self.times, "x": self.centres})


def count_displacements(positions: np.ndarray, step: float, lags: range, bins: int) -> Histograms:
    """Histograms of X(s + t) - X(s), for each t of `lags` steps. NaN marks a missing position."""
    known = np.flatnonzero(np.isfinite(positions[: -lags[-1]]))
    parts = np.array_split(known, PARTS)
    starts = [positions[part] for part in parts]
    _check_gaps(positions, parts, lags)
    dither, stream = _dither_size(positions), np.random.default_rng(0)
    starts = [start + stream.normal(0, dither, len(start)) for start in starts]
    low, high = _span(
        [positions[known + lag] - np.concatenate(starts) for lag in (lags[0], lags[-1])]
    )
    counts, totals = np.empty((PARTS, len(lags), bins)), np.empty((PARTS, len(lags)))
    for row, lag in enumerate(lags):
        for index, (part, start) in enumerate(zip(parts, starts, strict=True)):
            moved = positions[part + lag] - start
            counts[index, row] = np.histogram(moved, bins, (low, high))[0]
            totals[index, row] = np.isfinite(moved).sum()
    edges = np.linspace(low, high, bins + 1)
    return Histograms(counts, totals, step * np.array(lags), (edges[1:] + edges[:-1]) / 2)


def _check_gaps(positions: np.ndarray, parts: list[np.ndarray], lags: range) -> None:
    present = np.isfinite(positions)
    if not all(present[part + lag].any() for part in parts for lag in lags):
        raise InputError(
            f"The series has too many gaps to follow it for {lags[-1]} steps: give its longest "
            "unbroken stretch, or fewer `lags`."
        )


def _dither_size(positions: np.ndarray) -> float:
    """Return the size of random offsets that smooth out rounding to pixels or lattice sites.

    They convolve every histogram with one kernel, which leaves an equation with constant
    coefficients as it is. For a series that is not rounded they are negligible.
    """
    steps = np.diff(positions)
    steps = steps[np.isfinite(steps)]
    gaps = np.diff(np.unique(steps))
    gaps = gaps[gaps > 1e-6 * steps.std()]
    return float(DITHER * gaps.min()) if len(gaps) else 0.0


def _span(displacements: list[np.ndarray]) -> tuple[float, float]:
    below, above = np.transpose([np.nanquantile(moved, ONE_DEVIATION) for moved in displacements])
    middle, reach = (above + below) / 2, REACH * (above - below) / 2
    if reach[-1] <= 1e-6 * abs(middle[-1]):
        raise InputError(
            "Most of the series' displacements are equal, so they have no density. If it moves "
            "only now and then, keep every 10th or 100th value."
        )
    return float((middle - reach).min()), float((middle + reach).max())
