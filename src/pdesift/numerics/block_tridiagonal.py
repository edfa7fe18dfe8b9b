"""Symmetric positive definite band matrices, held as a tridiagonal matrix of dense blocks.

SciPy's banded routines solve for one right-hand side at a time, and cannot give the band of the
inverse, from which degrees of freedom and leave-one-out residuals follow.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.linalg import blas, lapack


class BandMatrix:
    """Panel k holds the columns of block k, from the top of its diagonal block to the end of the
    block below. Only the lower triangle is kept; the entries above it are zero."""

    def __init__(self, size: int, block: int, entries: np.ndarray | None = None) -> None:
        self.size, self.block = size, block
        shapes = [(min(2 * block, size - i), min(block, size - i)) for i in range(0, size, block)]
        self._heights = np.array([height for height, _ in shapes])
        self._offsets = np.cumsum([0, *(height * width for height, width in shapes)])
        self.entries = np.zeros(self._offsets[-1]) if entries is None else entries
        parts = zip(np.split(self.entries, self._offsets[1:-1]), shapes, strict=True)
        self.panels = [part.reshape(shape, order="F") for part, shape in parts]

    def __add__(self, other: "BandMatrix") -> "BandMatrix":
        return BandMatrix(self.size, self.block, self.entries + other.entries)

    def __mul__(self, factor: float) -> "BandMatrix":
        return BandMatrix(self.size, self.block, self.entries * factor)

    def places(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Where these elements of the lower triangle lie in `entries`."""
        panel, column = np.divmod(columns, self.block)
        return self._offsets[panel] + column * self._heights[panel] + rows - panel * self.block

    def diagonal(self) -> np.ndarray:
        return np.concatenate([panel.diagonal() for panel in self.panels])

    def __matmul__(self, vectors: np.ndarray) -> np.ndarray:
        product = np.zeros_like(vectors)
        for start, panel in self._placed():
            rows, own = (slice(start, start + length) for length in panel.shape)
            product[rows] += panel @ vectors[own]
            product[own] += panel.T @ vectors[rows] - panel.diagonal()[:, None] * vectors[own]
        return product

    def add_gram(self, start: int, rows: np.ndarray, factor: float = 1.0) -> None:
        """Add factor * rows' rows to the square on the diagonal that begins at `start`."""
        for own, theirs in self._overlaps(start, blas.dsyrk(factor, rows.T, lower=1)):
            own += theirs

    def square(self, start: int, size: int) -> np.ndarray:
        """The lower triangle of a square on the diagonal."""
        lower = np.zeros((size, size), order="F")
        for own, theirs in self._overlaps(start, lower):
            theirs += own
        return lower

    def trace_with(self, other: "BandMatrix") -> float:
        """The trace of the product of two matrices with the same blocks."""
        return float(2 * (self.entries @ other.entries) - self.diagonal() @ other.diagonal())

    def cholesky(self) -> "Cholesky":
        """Raises `LinAlgError` if the matrix is not positive definite."""
        diagonal: list[np.ndarray] = []
        below: list[np.ndarray] = []
        for panel in self.panels:
            width = panel.shape[1]
            # Rounding can cost a nearly singular matrix its definiteness.
            top = np.array(panel[:width], order="F")
            top[np.diag_indices(width)] *= 1 + 1e-14
            if below:
                top = blas.dsyrk(-1.0, below[-1], 1.0, top, lower=1, overwrite_c=1)
            factor, failed = lapack.dpotrf(top, lower=1, overwrite_a=1)
            if failed or not np.isfinite(factor[-1, -1]):
                raise np.linalg.LinAlgError("The matrix is not positive definite.")
            diagonal.append(factor)
            if len(panel) > width:
                below.append(blas.dtrsm(1.0, factor, panel[width:], side=1, lower=1, trans_a=1))
        return Cholesky(diagonal, below)

    def _placed(self) -> Iterator[tuple[int, np.ndarray]]:
        return ((index * self.block, panel) for index, panel in enumerate(self.panels))

    def _overlaps(self, start: int, lower: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        block, done = self.block, 0
        while done < lower.shape[1]:
            index, first = divmod(start + done, block)
            width = min(block - first, lower.shape[1] - done)
            part = lower[done:, done : done + width]
            yield self.panels[index][first : first + len(part), first : first + width], part
            done += width


@dataclass
class Cholesky:
    """The blocks of L, where L L' is the matrix."""

    diagonal: list[np.ndarray]
    below: list[np.ndarray]

    def whiten(self, right: np.ndarray) -> np.ndarray:
        """The inverse of L times the columns of `right`."""
        return np.concatenate(self._forward(right))

    def _forward(self, right: np.ndarray) -> list[np.ndarray]:
        parts = np.split(right, np.cumsum([len(block) for block in self.diagonal[:-1]], dtype=int))
        for index, block in enumerate(self.diagonal):
            rest = parts[index] - self.below[index - 1] @ parts[index - 1] if index else parts[0]
            parts[index] = lapack.dtrtrs(block, rest, lower=1)[0]
        return parts

    def solve(self, right: np.ndarray) -> np.ndarray:
        """For the columns of `right`."""
        parts = self._forward(right)
        for index, block in reversed(list(enumerate(self.diagonal))):
            if index < len(self.below):
                parts[index] -= self.below[index].T @ parts[index + 1]
            parts[index] = lapack.dtrtrs(block, parts[index], lower=1, trans=1)[0]
        return np.concatenate(parts)

    def log_determinant(self) -> float:
        return 2 * sum(float(np.log(block.diagonal()).sum()) for block in self.diagonal)

    def inverse_band(self) -> BandMatrix:
        """The entries of the inverse that lie in the band, by Takahashi's recursion."""
        inverse = BandMatrix(sum(map(len, self.diagonal)), len(self.diagonal[0]))
        inverse.panels[-1][...] = lapack.dpotri(self.diagonal[-1], lower=1)[0]
        for index, below in reversed(list(enumerate(self.below))):
            block, panel = self.diagonal[index], inverse.panels[index]
            coupling = blas.dtrsm(1.0, block, below, side=1, lower=1)
            lower = blas.dsymm(-1.0, inverse.panels[index + 1][: len(below)], coupling, lower=1)
            panel[: len(block)] = lapack.dpotri(block, lower=1)[0] - np.tril(coupling.T @ lower)
            panel[len(block) :] = lower
        return inverse
