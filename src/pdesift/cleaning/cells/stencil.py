"""High-order differences along one axis: zero on polynomials, large at an outlier."""

from functools import cached_property
from math import comb

import numpy as np

from pdesift.core.arrays import along, part
from pdesift.core.runs import is_even

NORMAL_MEDIAN = 0.6745  # the median of |N(0, 1)|


class Stencil:
    """The divided difference of a given order. Row i of `table` acts on cells i to i + order."""

    def __init__(self, coordinate: np.ndarray, axis: int, order: int) -> None:
        self.axis, self.length = axis, len(coordinate)
        self.order = min(order, self.length // 2)
        self.count = self.length - self.order
        self.coordinate, self.even = coordinate, is_even(coordinate)
        # What the stencil multiplies white noise by.
        self.gain = comb(2 * self.order, self.order) ** 0.5

    @cached_property
    def table(self) -> np.ndarray:
        offsets = np.arange(self.order + 1)
        if self.even:
            row = [(-1.0) ** (self.order - s) * comb(self.order, s) for s in offsets]
            return np.tile(row, (self.count, 1))
        nodes = self.coordinate[np.arange(self.count)[:, None] + offsets]
        gaps = (nodes[:, :, None] - nodes[:, None, :]) / np.ptp(nodes, axis=1)[:, None, None]
        table = 1 / (gaps + np.eye(self.order + 1)).prod(axis=2)
        return table * (self.gain / np.linalg.norm(table, axis=1, keepdims=True))

    def covered(self, values: np.ndarray, offset: int) -> np.ndarray:
        """The cell at this offset in each stencil."""
        return part(values, self.axis, offset, offset + self.count)

    def apply(self, values: np.ndarray) -> np.ndarray:
        if self.even:
            for _ in range(self.order):
                values = part(values, self.axis, 1) - part(values, self.axis, None, -1)
            return values
        columns = enumerate(self.table.T)
        return sum(along(c, self.axis, values.ndim) * self.covered(values, s) for s, c in columns)

    def spread(self, values: np.ndarray, onto: np.ndarray, power: int = 1) -> None:
        """Add each stencil's value to its cells, times its coefficient to this power."""
        table = (self.table**power).astype(values.real.dtype)
        for offset, column in enumerate(table.T):
            factor = column[0] if self.even else along(column, self.axis, values.ndim)
            self.covered(onto, offset)[...] += factor * values

    def touches(self, mask: np.ndarray) -> np.ndarray:
        """Which stencils hold a masked cell."""
        touched = self.covered(mask, 0).copy()
        for offset in range(1, self.order + 1):
            touched |= self.covered(mask, offset)
        return touched
