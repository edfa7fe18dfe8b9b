"""Find whether the first row or column of a table without a header holds coordinates."""

import numpy as np

from pdesift.reading.axes.lattice import find_lattice
from pdesift.reading.axes.time_and_space import is_monotonic

# An ordered line is no part of the field if it lies this many times farther from the next line
# than that does from the one after. An evenly spaced one needs less to count as a coordinate.
APART = 10
APART_IF_EVEN = 4
ALIKE_CORRELATION = 0.9


def coordinate_margins(matrix: np.ndarray) -> tuple[bool, bool]:
    """Whether the first column holds coordinates, and whether the first row does."""
    if min(matrix.shape) < 3:
        return False, False
    if _is_even(matrix[0, 1:]) and _is_even(matrix[1:, 0]):
        return True, True
    if _stands_apart(matrix[1:, :3].T) and _stands_apart(matrix[:3, 1:]):
        return True, True
    down = _stands_apart(matrix[:, :3].T)
    return down, not down and _stands_apart(matrix[:3])


def _is_even(values: np.ndarray) -> bool:
    if values.dtype.kind == "c" or len(values) < 3 or not is_monotonic(values):
        return False
    return find_lattice(np.sort(values).astype(float))[1] is not None


def _stands_apart(lines: np.ndarray) -> bool:
    """Whether the first of three lines is a coordinate. A field may well start as a ramp."""
    if np.any(lines[0].imag) or not is_monotonic(lines[0].real):
        return False
    first, second, third = lines.real[:, np.isfinite(lines).all(axis=0)]
    if len(first) < 3:
        return _is_even(lines[0].real)
    jump, usual = abs(first - second).mean(), abs(second - third).mean()
    if not _is_even(lines[0].real):
        return bool(jump > APART * usual)
    alike = np.ptp(second) > 0 and np.corrcoef(first, second)[0, 1] > ALIKE_CORRELATION
    return bool(jump > APART_IF_EVEN * usual or not alike)
