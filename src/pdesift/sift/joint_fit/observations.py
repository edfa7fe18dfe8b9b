"""How the samples see a spline field."""

from collections.abc import Iterator
from math import prod

import numpy as np
from scipy import sparse
from scipy.linalg import blas

from pdesift.numerics.block_tridiagonal import BandMatrix
from pdesift.sift.joint_fit.mesh import Mesh
from pdesift.sift.joint_fit.predictions import Predictions
from pdesift.sift.joint_fit.samples import Samples

# Leverage is worked out for this many samples, those with the largest residuals. Among more
# samples it is too small to matter.
EXAMINED = 2000
# Dense rows of the design matrix are formed about this many entries at a time.
CHUNK_ENTRIES = 2_000_000


class Observations:
    """The design matrix B of the samples, each divided by its stated error."""

    def __init__(self, samples: Samples, mesh: Mesh) -> None:
        self.samples, self.mesh = samples, mesh
        count = len(samples)
        columns, entries = np.zeros((count, 1), np.int32), 1 / samples.errors[:, None]
        for index in (mesh.outer, *mesh.inner):
            basis = mesh.axes[index].basis(samples.points[index])
            own = basis.indices.reshape(count, 1, -1)
            columns = (columns[..., None] * basis.shape[1] + own).reshape(count, -1)
            entries = (entries[..., None] * basis.data.reshape(own.shape)).reshape(count, -1)
            if index == mesh.outer:
                self._starts = columns[:, 0] * mesh.stride
                columns = columns * mesh.fields + samples.field[:, None].astype(np.int32)
        self._columns, self._entries = columns, entries
        offsets = np.arange(count + 1) * prod(axis.degree + 1 for axis in mesh.axes)
        self.matrix = sparse.csr_array(
            (entries.ravel(), columns.ravel(), offsets), (count, mesh.size)
        )
        self.target = samples.values / samples.errors
        self._window = (mesh.axes[mesh.outer].degree + 1) * mesh.stride
        self._grams = [mesh.zeros() for _ in samples.fields]
        self._counted = np.zeros(count, bool)

    def residuals(self, vector: np.ndarray) -> np.ndarray:
        return self.target - self.matrix @ vector

    def grams(self, inliers: np.ndarray) -> list[BandMatrix]:
        """B'B over each field's inliers. Only the samples that came or went cost any time."""
        for sign, changed in ((1, inliers & ~self._counted), (-1, self._counted & ~inliers)):
            for field, gram in enumerate(self._grams):
                chosen = np.flatnonzero(changed & (self.samples.field == field))
                for start, _, rows in self._dense_rows(chosen):
                    gram.add_gram(start, rows, sign)
        self._counted = inliers.copy()
        return self._grams

    def curvature(self, inliers: np.ndarray, variances: np.ndarray) -> BandMatrix:
        """B' W B, with each field weighted by its noise."""
        first, *others = (g * (1 / v) for g, v in zip(self.grams(inliers), variances, strict=True))
        return sum(others, first)

    def variances(
        self, residuals: np.ndarray, inliers: np.ndarray, freedom: np.ndarray | float
    ) -> np.ndarray:
        """Each field's noise, after a fit with so many degrees of freedom."""
        counts = self.samples.total(inliers)
        spare = np.maximum(counts - freedom, 0.05 * counts) * self.samples.telling
        squares = self.samples.total(inliers * residuals**2)
        return np.maximum(squares / spare, self.samples.least_variances)

    def predictions(
        self, residuals: np.ndarray, covariance: BandMatrix, variances: np.ndarray, used: np.ndarray
    ) -> Predictions:
        """Each sample's prediction from the others, after a fit to those `used`."""
        variances = variances[self.samples.field]
        leverage = np.zeros(len(residuals))
        largest = np.argsort(-(residuals**2) / variances)[:EXAMINED]
        for start, chosen, rows in self._dense_rows(largest):
            spread = blas.dsymm(1.0, covariance.square(start, self._window), rows.T, lower=1)
            leverage[chosen] = np.vecdot(spread.T, rows) / variances[chosen]
        kept = np.where(used, 1 - leverage, 1).clip(1e-6)
        return Predictions(self.samples, used, residuals / kept, leverage / kept)

    def _dense_rows(self, chosen: np.ndarray) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
        """Groups of samples in one cell of the outer axis: their first column, indices and rows."""
        chosen = chosen[np.argsort(self._starts[chosen], kind="stable")]
        starts, firsts = np.unique(self._starts[chosen], return_index=True)
        for start, cell in zip(starts.tolist(), np.split(chosen, firsts[1:]), strict=False):
            for group in np.array_split(cell, 1 + len(cell) * self._window // CHUNK_ENTRIES):
                rows = np.zeros((len(group), self._window))
                np.put_along_axis(rows, self._columns[group] - start, self._entries[group], 1)
                yield start, group, rows
