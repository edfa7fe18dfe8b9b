"""Central differences on an even grid, as sparse matrices from all cells to the free ones."""

from collections.abc import Iterable, Mapping
from functools import reduce

import numpy as np
from scipy import ndimage, sparse

from pdesift.core.runs import spacing
from pdesift.core.terms import Variable
from pdesift.dynamics.boundaries import Ends, is_given, with_ghosts
from pdesift.numerics.differences import derivative_matrix


def _reach(order: int) -> int:
    """Half the width of a sixth-order stencil for a derivative of this order."""
    return (order + 1) // 2 + 2 if order else 0


class Grid:
    """A cell is *free*, to be predicted, if its whole stencil lies in the domain.

    The others, along the edges and around masks, are *fixed*: their values are given. That suits
    any order of derivative and needs no knowledge of the true boundary conditions.

    With `ends` in place of a `domain`, stencils reach into ghost cells, and only the outermost
    cells at the ends that have given values are fixed.
    """

    def __init__(
        self,
        axes: Mapping[str, np.ndarray],
        domain: np.ndarray | None,
        variables: Iterable[Variable],
        ends: Ends | None = None,
    ) -> None:
        self.axes, self.ends = dict(axes), ends
        self.shape = tuple(map(len, axes.values()))
        self.steps = {dim: spacing(points) for dim, points in axes.items()}
        orders = [{dim: v.derivative.count(dim) for dim in axes} for v in variables]
        highest = {dim: max(order[dim] for order in orders) for dim in axes}
        self.reach = {dim: _reach(order) for dim, order in highest.items()}
        if ends:
            margins = [[int(is_given(end)) for end in ends[dim]] for dim in axes]
            free = np.pad(np.ones(np.subtract(self.shape, np.sum(margins, axis=1)), bool), margins)
        else:
            sizes = [2 * reach + 1 for reach in self.reach.values()]
            free = ndimage.minimum_filter(domain, sizes, mode="constant")
        self.free, self.fixed = np.flatnonzero(free), np.flatnonzero(~free)
        mesh = np.meshgrid(*axes.values(), indexing="ij")
        self.positions = {dim: m.ravel()[self.free] for dim, m in zip(axes, mesh, strict=True)}
        self._operators: dict[tuple[str, ...], sparse.csr_array] = {}

    def derivative(self, along: tuple[str, ...]) -> sparse.csr_array:
        """`("x", "x", "y")` gives the matrix of u_xxy, and `()` picks the free cells."""
        if along not in self._operators:
            factors = [self._along_axis(dim, along.count(dim)) for dim in self.axes]
            whole = reduce(sparse.kron, factors, sparse.eye_array(1))
            matrix = sparse.csr_array(whole)[self.free]
            matrix.eliminate_zeros()
            self._operators[along] = matrix
        return self._operators[along]

    def roughness(self, dim: str) -> sparse.csr_array:
        """Return the highest difference that fits, scaled to multiply a sawtooth wave by 1."""
        reach = self.reach[dim]
        return self.derivative((dim,) * 2 * reach) * (-(self.steps[dim] ** 2) / 4) ** reach

    def _along_axis(self, dim: str, order: int) -> sparse.csr_array:
        points, reach = self.axes[dim], min(self.reach[dim], _reach(order))
        cells = np.arange(len(points))
        if not self.ends:
            return derivative_matrix(points, order, 2 * reach, reach, cells)
        padded = self.steps[dim] * np.arange(len(points) + 2 * reach)
        central = derivative_matrix(padded, order, 2 * reach, reach, cells + reach)
        return central @ with_ghosts(len(points), reach, self.ends[dim], order)
