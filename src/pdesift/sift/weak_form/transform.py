"""From the cells of a patch to its rows and back, in real arithmetic.

A mode and its negative share a cosine and a sine. So the cells are first taken against those along
each axis, which is half the work of complex waves, and a sparse matrix then mixes them into rows.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np
from scipy.sparse import csr_array

from pdesift.numerics.arrays import apply, as_complex
from pdesift.sift.weak_form.taper import Taper


@dataclass(eq=False)
class Transform:
    axes: Sequence[Taper]
    steps: Sequence[float]
    modes: np.ndarray  # (axis, row)

    @cached_property
    def highest(self) -> list[int]:
        return np.abs(self.modes).max(axis=1).tolist()

    @cached_property
    def shape(self) -> list[int]:
        """Of the sums against cosines and sines."""
        return [2 * highest + 2 for highest in self.highest]

    def tests(self, axis: int, order: int) -> np.ndarray:
        """Cosines, then sines, for a derivative by cells."""
        return self.axes[axis].real_tests(order, self.highest[axis])

    def scale(self, orders: Sequence[int]) -> float:
        """From a derivative by cells to one by the coordinates."""
        return prod(step**-order for step, order in zip(self.steps, orders, strict=True))

    @cached_property
    def mixing(self) -> csr_array:
        """From the flattened sums to the rows' real parts, followed by their imaginary parts."""
        places, phases = np.zeros((1, 1), np.int32), np.ones((1, 1), complex)
        for numbers, size in zip(self.modes, self.shape, strict=True):
            cosines = places * size + np.abs(numbers).astype(np.int32)
            places = np.concatenate([cosines, cosines + size // 2])
            phases = np.concatenate(
                [phases * np.ones(len(numbers)), phases * 1j * np.sign(numbers)]
            )
        # Products with an odd number of sines are imaginary.
        sines = np.bitwise_count(np.arange(len(places))) % 2
        parts = [sines == 0, sines == 1]
        entries = np.concatenate([(phases.real + phases.imag)[own].T.ravel() for own in parts])
        columns = np.concatenate([places[own].T.ravel() for own in parts])
        starts = np.arange(0, len(columns) + 1, len(places) // 2, dtype=np.int32)
        return csr_array((entries, columns, starts), (len(starts) - 1, prod(self.shape)))

    def rows(self, sums: np.ndarray) -> np.ndarray:
        """`sums` is flat, with any further axis last."""
        return as_complex(self.mixing @ sums)

    def analyse(self, values: np.ndarray, orders: Sequence[int]) -> np.ndarray:
        """Integrate a derivative of each array in `values`. The result is (row, array)."""
        for axis, order in enumerate(orders):
            values = apply(self.tests(axis, order), values, axis + 1)
        return self.rows(values.reshape(len(values), -1).T) * self.scale(orders)

    def spread(self, weights: np.ndarray, real: bool) -> np.ndarray:
        """The transpose of `rows`, or its real part: from (row, sum) to (sum, waves)."""
        both = np.concatenate([weights, 1j * weights])
        return (self.mixing.T @ (both.real if real else both)).T.reshape(-1, *self.shape)

    def synthesise(self, weights: np.ndarray) -> np.ndarray:
        """The real part of one weighted sum of the test functions, at every cell."""
        (values,) = self.spread(weights[:, None], real=True)
        for axis in reversed(range(values.ndim)):
            values = apply(self.tests(axis, 0).T, values, axis)
        return values
