"""Find the even grid behind coordinates that were rounded or that lack some points."""

import numpy as np

# Deviations below this share of a step never matter, whatever their cause.
NEGLIGIBLE = 2e-3
# Rounding coarser than this share of a step cannot be told from true unevenness.
COARSEST_ROUNDING = 0.6
# Rounding errors span one unit of the last digit; the fit's own error adds a little.
ROUNDING_SPAN = 1.3
# How far a step may be from a whole number of usual steps and still mean dropped points.
JITTER = 0.2
# This many long steps in a row are a coarser part of the grid, not dropped points.
COARSE_STRETCH = 8


def find_lattice(points: np.ndarray) -> tuple[np.ndarray, tuple[float, float] | None]:
    """Each ascending point's index on the full axis, and that axis's origin and step if even."""
    consecutive = np.arange(len(points))
    gapped, regular = _indices_with_gaps(points)
    unit = _rounding_unit(points)
    options = [consecutive] if gapped is None else [consecutive, gapped]
    fits = [(*_fit(points, indices, unit), indices) for indices in options]
    misfit, line, indices = min(fits, key=lambda fit: fit[0])
    if misfit <= ROUNDING_SPAN:
        return indices, line
    return (gapped if gapped is not None and regular else consecutive), None


def _indices_with_gaps(points: np.ndarray) -> tuple[np.ndarray | None, bool]:
    """The indices if long steps hide dropped points, and whether all steps are near multiples."""
    steps = np.diff(points)
    usual = np.quantile(steps, 0.5, method="lower")
    multiples = steps / steps[abs(steps - usual) <= 0.55 * usual].mean()
    counts = np.rint(np.minimum(multiples, 1e12)).astype(np.int64)
    singles = np.flatnonzero(np.r_[True, counts == 1, True])
    if counts.min() < 1 or counts.max() == 1 or np.diff(singles).max() > COARSE_STRETCH:
        return None, False
    # The length of a long gap need not be a multiple: a recording may pause for any time.
    regular = bool(np.all((abs(multiples - counts) < JITTER) | (counts > COARSE_STRETCH)))
    return np.r_[0, np.cumsum(counts)], regular


def _fit(
    points: np.ndarray, indices: np.ndarray, unit: np.ndarray
) -> tuple[float, tuple[float, float]]:
    """The span of the residuals in units of rounding, and the weighted least-squares line."""
    rough_step = (points[-1] - points[0]) / indices[-1]
    tolerance = np.where(unit <= COARSEST_ROUNDING * rough_step, unit, 0.0)
    tolerance = np.maximum(tolerance, NEGLIGIBLE * rough_step)
    offsets = points - points[0]
    step, origin = np.polyfit(indices, offsets, 1, w=tolerance.min() / tolerance)
    # Rounding errors that drift tilt the least-squares line, so lines beside it are tried too.
    residuals, tilt = offsets - origin - step * indices, tolerance.min() * indices / indices[-1]
    misfit = min(np.ptp((residuals + k * tilt) / tolerance) for k in (0, -0.6, -0.3, 0.3, 0.6))
    return float(misfit), (float(points[0] + origin), float(step))


def _rounding_unit(points: np.ndarray) -> np.ndarray:
    """The size of each point's last digit: in decimals, significant digits or binary floats."""
    points = np.where(abs(points) < 1e-13 * abs(points).max(), 0.0, points)
    decades = 10.0 ** np.floor(np.log10(np.where(points == 0, abs(points).max(), abs(points))))
    with np.errstate(over="ignore"):
        single = points.astype(np.float32)
    unit = abs(np.spacing(single if np.array_equal(single, points) else points)).astype(float)
    # Decimals may have been stored as float32, or shifted, after they were rounded.
    slack = 4 * unit.max()
    for scale in (np.full_like(points, decades.max()), decades):
        for digits in range(13):
            last = scale / 10.0**digits
            multiples = points / last
            if np.all(abs(multiples - np.rint(multiples)) <= np.minimum(slack / last, 0.01)):
                unit = np.maximum(unit, np.where(points == 0, last.min(), last))
                break
    return unit
