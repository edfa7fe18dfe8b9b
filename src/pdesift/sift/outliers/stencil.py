"""High-order differences along one axis: zero on polynomials, large at an outlier."""

from functools import cache, cached_property
from math import comb, prod

import numpy as np

from pdesift.core.runs import is_even
from pdesift.numerics.arrays import along, part, window_sum
from pdesift.numerics.differences import difference_weights, even_weights


class Stencil:
    """The divided difference of a given order, along one axis of a grid.

    Arrays of stencils have the grid's shape: each is stored at its first cell. The last few
    along the axis would cross the edge, and are kept at zero. That lets every step work on the
    flattened array, where a neighbour is always `stride` places away.
    """

    def __init__(self, coordinates: list[np.ndarray], axis: int, order: int) -> None:
        self.coordinate, self.axis = coordinates[axis], axis
        self.shape = tuple(len(coordinate) for coordinate in coordinates)
        self.stride = prod(self.shape[axis + 1 :])
        self.order = min(order, self.shape[axis] // 2)
        self.count = self.shape[axis] - self.order
        self.even = is_even(self.coordinate)
        # What the stencil multiplies white noise by.
        self.gain = comb(2 * self.order, self.order) ** 0.5

    @cached_property
    def table(self) -> np.ndarray:
        """The coefficients, (offset, first cell); a single column if the axis is even."""
        order = self.order
        if self.even:
            return _even_table(order)
        nodes = self.coordinate[np.arange(self.count)[:, None] + np.arange(order + 1)]
        table = difference_weights(nodes, nodes[:, 0], order)
        table *= self.gain / np.linalg.norm(table, axis=1, keepdims=True)
        return np.pad(table, [(0, order), (0, 0)], mode="edge").T.astype(np.float32)

    def overhanging(self, stencils: np.ndarray) -> np.ndarray:
        return part(stencils, self.axis, self.count)

    def of_noise(self, deviations: np.ndarray | np.float32) -> np.ndarray | np.float32:
        """The size of the differences of noise that has these standard deviations."""
        if not deviations.ndim:
            return self.gain * deviations
        variances = window_sum(np.square(deviations), 1, [self.axis]) / 3
        return self.gain * np.sqrt(np.roll(variances, -(self.order // 2), self.axis))

    def apply(self, values: np.ndarray) -> np.ndarray:
        result = np.empty(self.shape, values.dtype)
        if self.even:
            flat, step = values.reshape(-1), self.stride
            for _ in range(self.order - 1):
                flat = flat[step:] - flat[:-step]
            np.subtract(flat[step:], flat[:-step], out=result.reshape(-1)[: len(flat) - step])
        else:
            part(result, self.axis, 0, self.count)[...] = sum(
                along(row[: self.count], self.axis, values.ndim)
                * part(values, self.axis, s, s + self.count)
                for s, row in enumerate(self.table)
            )
        self.overhanging(result)[...] = 0
        return result

    def add_transposed(self, stencils: np.ndarray, onto: np.ndarray) -> None:
        """Add D' times `stencils` to `onto`."""
        flat, step = onto.reshape(-1), self.stride
        if self.even:
            line = np.concatenate([np.zeros(self.order * step, onto.dtype), stencils.reshape(-1)])
            for _ in range(self.order):
                line = line[:-step] - line[step:]
            flat += line
            return
        for offset, row in enumerate(self.table):
            scaled = stencils * along(row, self.axis, onto.ndim)
            flat[offset * step :] += scaled.reshape(-1)[: len(flat) - offset * step]

    def add_largest(self, weights: np.ndarray, onto: np.ndarray) -> None:
        """Add to the diagonal of D'WD what each cell gets from its most central stencil."""
        middle, flat, squares = self.order // 2, onto.reshape(-1), self.table**2
        scaled = weights * along(squares[middle], self.axis, onto.ndim)
        flat[middle * self.stride :] += scaled.reshape(-1)[: len(flat) - middle * self.stride]
        for first, offsets in ((0, slice(middle)), (self.count - 1, slice(middle + 1, None))):
            factors = along(squares[offsets, 0 if self.even else first], self.axis, onto.ndim)
            start = first + (offsets.start or 0)
            edge = part(onto, self.axis, start, start + len(factors))
            edge += factors * part(weights, self.axis, first, first + 1)

    def containing(self, cells: np.ndarray) -> np.ndarray:
        """Flat indices, (offset, cell), of the stencils that hold each cell at each offset.

        Indices that run off a line land on overhanging stencils.
        """
        return cells - self.stride * np.arange(self.order + 1)[:, None]

    def coefficients(self, stencils: np.ndarray, shift: int = 0) -> np.ndarray:
        """For the result of `containing`: the coefficients of the cells `shift` further along."""
        table = self.table
        if shift:
            table = np.concatenate([table[shift:], np.zeros_like(table[:shift])])
        if self.even:
            return table
        return np.take_along_axis(table, stencils // self.stride % self.shape[self.axis], axis=1)

    def bands(self, stencils: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """The entries of D'WD between cells and those 0, 1, ... further along: (gap, cell).

        `stencils` is the result of `containing`, and `weights` holds theirs.
        """
        if self.even:
            return _even_products(self.order) @ weights
        weighted = weights * self.coefficients(stencils).astype(float)
        gaps = range(self.order + 1)
        return np.array([np.sum(weighted * self.coefficients(stencils, g), axis=0) for g in gaps])

    def touches(self, mask: np.ndarray) -> np.ndarray:
        """Which stencils hold a masked cell, or overhang."""
        touched = mask.copy()
        for offset in range(1, self.order + 1):
            touched.reshape(-1)[: -offset * self.stride] |= mask.reshape(-1)[offset * self.stride :]
        self.overhanging(touched)[...] = True
        return touched


@cache
def _even_table(order: int) -> np.ndarray:
    return np.rint(even_weights(order + 1, order)[:1]).T.astype(np.float32)


@cache
def _even_products(order: int) -> np.ndarray:
    """Each coefficient times the one that lies some cells further along: (gap, offset)."""
    padded = np.pad(_even_table(order)[:, 0].astype(float), (0, order))
    return np.array([padded[gap:][: order + 1] * padded[: order + 1] for gap in range(order + 1)])
