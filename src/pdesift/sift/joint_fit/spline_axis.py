"""B-splines along one axis: a basis for the field, and test functions for its equation.

The test functions span the derivatives of the basis, of the equation's order along the axis. A
residual that is orthogonal to them leaves just the initial and boundary values free. So the
equation can be imposed exactly on a coarse mesh, which a least-squares residual would not allow.
"""

from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.interpolate import BSpline


class SplineAxis:
    def __init__(self, breaks: np.ndarray, degree: int, order: int) -> None:
        self.breaks, self.degree, self.order = breaks, degree, order
        self.cells, self.size = len(breaks) - 1, len(breaks) - 1 + degree
        self.length = float(breaks[-1] - breaks[0])
        test_degree = degree - order
        self.nodes, self.weights = self._quadrature((degree + test_degree) // 2 + 1)
        tests = BSpline.design_matrix(self.nodes, self._knots(test_degree), test_degree).T
        # Scaled so that the sum of a residual's squared moments is about its mean square.
        scale = sparse.diags_array((tests @ self.weights) ** -0.5)
        self.tests = sparse.csr_array(scale @ tests @ sparse.diags_array(self.weights))
        # Each test function overlaps `width` basis functions, from its own entry of `starts`.
        self.width = min(degree + test_degree + 1, self.size)
        self.starts = np.clip(np.arange(tests.shape[0]) - test_degree, 0, self.size - self.width)
        self._at_nodes: dict[int, sparse.csr_array] = {}
        self._roots: dict[int, sparse.csr_array] = {}
        self._pairs: dict[tuple[int, bool], sparse.csr_array] = {}

    def with_breaks(self, breaks: np.ndarray) -> "SplineAxis":
        return SplineAxis(breaks, self.degree, self.order)

    def _quadrature(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """So many Gauss points in each cell, with weights that sum to one."""
        nodes, weights = np.polynomial.legendre.leggauss(count)
        steps = np.diff(self.breaks)[:, None]
        points = self.breaks[:-1, None] + steps * (nodes + 1) / 2
        return points.ravel(), (steps * weights / 2 / self.length).ravel()

    def _knots(self, degree: int) -> np.ndarray:
        return np.pad(self.breaks, degree, mode="edge")

    def basis(self, points: np.ndarray, order: int = 0) -> sparse.csr_array:
        """A derivative of each basis function at the points: (point, function)."""
        lower = self.degree - order
        matrix = BSpline.design_matrix(points, self._knots(lower), lower, extrapolate=True)
        return sparse.csr_array(matrix @ self.differences(order)) if order else matrix

    def differences(self, order: int) -> sparse.csr_array:
        """From a spline's coefficients to those of its derivative."""
        bands = np.ones((self.size, 1))
        for degree in range(self.degree, self.degree - order, -1):
            knots = self._knots(degree)
            spans = knots[degree + 1 : -1] - knots[1 : -degree - 1]
            bands = np.pad(bands[1:], [(0, 0), (1, 0)]) - np.pad(bands[:-1], [(0, 0), (0, 1)])
            bands *= degree / spans[:, None]
        rows = np.arange(len(bands) + 1)
        columns = (rows[:-1, None] + np.arange(order + 1)).ravel()
        return sparse.csr_array((bands.ravel(), columns, rows * (order + 1)))

    def at_nodes(self, order: int) -> sparse.csr_array:
        if order not in self._at_nodes:
            self._at_nodes[order] = self.basis(self.nodes, order)
        return self._at_nodes[order]

    def root(self, order: int) -> sparse.csr_array:
        """R, where |R c|^2 is the mean square of a derivative, on an axis of length one."""
        if order not in self._roots:
            nodes, weights = self._quadrature(self.degree - order + 1)
            scale = sparse.diags_array(weights**0.5 * self.length**order)
            self._roots[order] = sparse.csr_array(scale @ self.basis(nodes, order))
        return self._roots[order]

    def pairs(self, order: int, banded: bool) -> sparse.csr_array:
        """Each test function times each basis function's derivative: ((test, basis), node).

        If `banded`, basis functions are counted from each test function's start.
        """
        if (order, banded) not in self._pairs:
            tests, basis = self.tests.T.tocsr(), self.at_nodes(order).tocoo()
            per_node = self.degree - self.order + 1
            test = tests.indices.reshape(-1, per_node)[basis.row]
            entries = tests.data.reshape(-1, per_node)[basis.row] * basis.data[:, None]
            width, first = (self.width, self.starts[test]) if banded else (self.size, 0)
            rows = (test * width + basis.col[:, None] - first).ravel()
            self._pairs[order, banded] = sparse.csr_array(
                (entries.ravel(), (rows, basis.row.repeat(per_node))),
                (len(self.starts) * width, len(self.nodes)),
            )
        return self._pairs[order, banded]

    @cached_property
    def sites(self) -> np.ndarray:
        """Greville's points, one per basis function, at which interpolation is well posed."""
        windows = np.lib.stride_tricks.sliding_window_view(self._knots(self.degree), self.degree)
        return windows[1:-1].mean(axis=1)
