"""Penalties on the roughness of spline fields, and the rule that learns their weights.

Without an equation the whole field is penalised. With one, only what it leaves free is: the
initial and boundary values. A penalty on the interior would favour equations that smooth it.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import sparse

from pdesift.numerics.block_tridiagonal import BandMatrix, Cholesky
from pdesift.sift.joint_fit.mesh import Mesh, transform

# The order of the penalised derivative, in time and in space.
PENALTY_ORDER = (3, 4)
# Random vectors per penalty, for Hutchinson's estimator.
PROBES = 16


class Penalties:
    """By field and region: its mean square there, and that of a high derivative along each axis.

    A region is the face at the end of an axis, by the axis's number, or None for the interior.
    """

    def __init__(self, mesh: Mesh, regions: Sequence[int | None]) -> None:
        roots = [each for region in regions for each in _roots(mesh, region)]
        self.mesh = mesh
        self.roots = [(field, each) for field in range(mesh.fields) for each in roots]
        layout, self._lower = mesh.zeros(), []
        for field, each in self.roots:
            lower = mesh.kronecker([root.T @ root for root in each], field)
            self._lower.append((layout.places(*lower.coords), lower.data, lower.row != lower.col))

    @staticmethod
    def of_interior(mesh: Mesh) -> "Penalties":
        return Penalties(mesh, [None])

    @staticmethod
    def of_faces(mesh: Mesh) -> "Penalties":
        """The first frame, then both ends of each space axis."""
        return Penalties(mesh, range(len(mesh.axes)))

    def weighted(self, weights: np.ndarray) -> BandMatrix:
        total = self.mesh.zeros()
        for (places, values, _), weight in zip(self._lower, weights.ravel(), strict=True):
            total.entries[places] += weight * values
        return total

    def traces(self, covariance: BandMatrix) -> np.ndarray:
        """That of each penalty times the covariance."""
        return np.array([covariance.entries[p] @ (v * (1 + twice)) for p, v, twice in self._lower])

    def sampled_traces(self, factor: Cholesky) -> np.ndarray:
        """`traces` by Hutchinson's estimator, which holds where the inverse is lost to rounding."""
        squares = np.sum(factor.whiten(self._probes) ** 2, axis=0)
        return squares.reshape(-1, PROBES).mean(axis=1)

    @cached_property
    def _probes(self) -> np.ndarray:
        rng, probes = np.random.default_rng(0), list[np.ndarray]()
        for field, roots in self.roots:
            values = rng.choice([-1.0, 1.0], (PROBES, *(root.shape[0] for root in roots)))
            for axis, root in enumerate(roots, 1):
                values = transform(root.T, values, axis)
            whole = np.zeros((PROBES, *self.mesh.shape))
            whole[:, field] = values
            probes += map(self.mesh.flatten, whole)
        return np.column_stack(probes)

    def energies(self, vector: np.ndarray) -> np.ndarray:
        """Each penalty's value, as a sum of squares: the matrices' own form cancels."""
        fields, energies = self.mesh.unflatten(vector), []
        for field, roots in self.roots:
            values = fields[field]
            for axis, root in enumerate(roots):
                values = transform(root, values, axis)
            energies.append(np.sum(values**2))
        return np.array(energies)


def weight_steps(freedom: np.ndarray, energies: np.ndarray) -> np.ndarray:
    """The factors that move weights towards the greatest marginal likelihood.

    There each weighted penalty equals the degrees of freedom that it governs (Wood and Fasiolo
    2017). The plain ratio converges slowly, so it is overdone a little.
    """
    return ((freedom.clip(0) + 0.1) / (energies + 0.1)).clip(0.03, 30) ** 1.3


def _roots(mesh: Mesh, face: int | None) -> list[list[sparse.csr_array]]:
    """Each penalty is |R c|^2, where R is the product of one of these matrices per axis."""
    values = [
        axis.basis(axis.breaks[[0, -1] if index else [0]]) if index == face else axis.root(0)
        for index, axis in enumerate(mesh.axes)
    ]
    roots = [values]
    for index, axis in enumerate(mesh.axes):
        if index != face:
            roots.append(
                [*values[:index], axis.root(PENALTY_ORDER[index > 0]), *values[index + 1 :]]
            )
    return roots
