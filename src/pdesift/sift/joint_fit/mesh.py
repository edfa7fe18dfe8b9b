"""The tensor product of the axes' splines, for all the fields of a run.

Coefficients are arrays of (field, time, space...). In vectors and matrices one *outer* axis comes
first, so that every matrix is banded.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from math import prod

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spsolve

from pdesift.numerics.block_tridiagonal import BandMatrix
from pdesift.sift.joint_fit.spline_axis import SplineAxis

Orders = tuple[int, ...]


class Mesh:
    def __init__(self, axes: Sequence[SplineAxis], fields: int) -> None:
        self.axes, self.fields = list(axes), fields
        self.shape = (fields, *(axis.size for axis in axes))
        self.size = prod(self.shape)
        self.outer = int(np.argmin([(axis.width - 1) / axis.size for axis in axes]))
        self.inner = [index for index in range(len(axes)) if index != self.outer]
        # The entries of a vector per basis function of the outer axis, and per block of a matrix.
        self.stride = self.size // axes[self.outer].size
        self.block = self.stride * (axes[self.outer].width - 1)

    @property
    def work(self) -> float:
        """In proportion to the time of one Gauss-Newton step."""
        return self.size * (self.block + 50.0) ** 2

    def with_breaks(self, breaks: Mapping[int, np.ndarray]) -> "Mesh":
        axes = [a.with_breaks(breaks[i]) if i in breaks else a for i, a in enumerate(self.axes)]
        return Mesh(axes, self.fields)

    def flatten(self, coefficients: np.ndarray) -> np.ndarray:
        return np.moveaxis(coefficients, self.outer + 1, 0).ravel()

    def unflatten(self, vector: np.ndarray) -> np.ndarray:
        shape = (-1, self.fields, *(self.axes[index].size for index in self.inner))
        return np.moveaxis(vector.reshape(shape), 0, self.outer + 1)

    def zeros(self) -> BandMatrix:
        return BandMatrix(self.size, self.block)

    def at_nodes(self, coefficients: np.ndarray, orders: Orders) -> np.ndarray:
        """A derivative of one field, on the grid of quadrature nodes."""
        for index, (axis, order) in enumerate(zip(self.axes, orders, strict=True)):
            coefficients = transform(axis.at_nodes(order), coefficients, index)
        return coefficients

    @cached_property
    def node_shape(self) -> tuple[int, ...]:
        return tuple(len(axis.nodes) for axis in self.axes)

    def moments(self, values: np.ndarray) -> np.ndarray:
        """The integrals of values at the nodes against the test functions: (outer, inner)."""
        values = np.broadcast_to(values, self.node_shape)
        for index, axis in enumerate(self.axes):
            values = transform(axis.tests, values, index)
        values = np.moveaxis(values, self.outer, 0)
        return values.reshape(len(values), -1)

    def operator(self, factors: Mapping[Orders, np.ndarray]) -> np.ndarray:
        """The moments of the sum of factor times derivative, for each basis function.

        The result is (outer test, inner test, outer basis from the test's start, inner basis).
        """
        outer, merged = self.axes[self.outer], dict[Orders, np.ndarray]()
        for orders, factor in factors.items():
            values = np.moveaxis(np.broadcast_to(factor, self.node_shape), self.outer, 0)
            key = tuple(orders[index] for index in self.inner)
            values = transform(outer.pairs(orders[self.outer], banded=True), values, 0)
            merged[key] = merged[key] + values if key in merged else values
        total: np.ndarray | float = 0.0
        for key, values in merged.items():
            for place, (index, order) in enumerate(zip(self.inner, key, strict=True), 1):
                values = transform(self.axes[index].pairs(order, banded=False), values, place)
            total = total + values
        inner = [n for i in self.inner for n in (len(self.axes[i].starts), self.axes[i].size)]
        pairs = np.reshape(total, (len(outer.starts), outer.width, *inner))
        pairs = pairs.transpose(0, *range(2, pairs.ndim, 2), 1, *range(3, pairs.ndim, 2))
        return pairs.reshape(len(outer.starts), prod(inner[::2]), outer.width, -1)

    def kronecker(self, factors: Sequence[sparse.csr_array], field: int) -> sparse.coo_array:
        """The lower triangle of the product of one symmetric matrix per axis, on one field."""
        inner = sparse.coo_array(([1.0], ([field], [field])), (self.fields, self.fields))
        for index in self.inner:
            inner = sparse.kron(inner, factors[index], "coo")
        return sparse.tril(sparse.kron(sparse.tril(factors[self.outer]), inner, "coo"))

    def interpolate(self, other: "Mesh", vector: np.ndarray) -> np.ndarray:
        """The fields that `vector` gives on another mesh, as a vector of this one."""
        coefficients = other.unflatten(vector)
        for index, (own, theirs) in enumerate(zip(self.axes, other.axes, strict=True), 1):
            if own is not theirs:
                lines = np.moveaxis(coefficients, index, 0)
                values = theirs.basis(own.sites) @ lines.reshape(len(lines), -1)
                solved = spsolve(own.basis(own.sites).tocsc(), values)
                coefficients = np.moveaxis(solved.reshape(-1, *lines.shape[1:]), 0, index)
        return self.flatten(coefficients)


def transform(matrix: sparse.csr_array, values: np.ndarray, axis: int) -> np.ndarray:
    """Multiply every line of `values` along an axis by a sparse matrix."""
    lines = values.swapaxes(0, axis)
    product = matrix @ lines.reshape(len(lines), -1)
    return product.reshape(-1, *lines.shape[1:]).swapaxes(0, axis)
