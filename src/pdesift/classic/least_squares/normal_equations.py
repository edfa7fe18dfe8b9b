"""A least-squares problem compressed to the size of its library."""

from dataclasses import dataclass, field

import numpy as np

# Stands in for a ridge of zero, so that dependent columns do not stop a solve.
SMALLEST_RIDGE = 1e-14

# The indices of the terms in an equation, ascending.
Support = tuple[int, ...]


@dataclass
class NormalEquations:
    """Theta' Theta, Theta' y and y' y, for each group of rows that shares its coefficients.

    Constant coefficients are the case of one group. Over all groups, each column and the target
    have been scaled to unit length, so weights (coefficients in this scale) have no units.
    """

    gram: np.ndarray  # (group, term, term)
    moments: np.ndarray  # (group, term)
    energy: np.ndarray  # (group,)
    rows: np.ndarray  # (group,)
    column_norms: np.ndarray
    target_norm: float
    forced: Support
    _misfits: dict[Support, float] = field(default_factory=dict)

    @property
    def size(self) -> int:
        return len(self.column_norms)

    def weights(self, support: Support, ridge: float | np.ndarray = 0.0) -> np.ndarray:
        """The ridge solution on these terms, by group and term."""
        inverted = self._block(support, ridge)
        return np.linalg.solve(inverted, self.moments[:, support, None])[..., 0]

    def coefficients(self, support: Support, weights: np.ndarray) -> np.ndarray:
        """Convert weights to the data's units."""
        return weights * self.target_norm / self.column_norms[list(support)]

    def residuals(self, support: Support, weights: np.ndarray) -> np.ndarray:
        """Each group's sum of squared residuals, as a share of the whole target's."""
        gram = self._block(support, -SMALLEST_RIDGE)
        gradient = (gram @ weights[..., None])[..., 0] - 2 * self.moments[:, support]
        return (self.energy + (weights.conj() * gradient).real.sum(axis=1)).clip(0)

    def misfit(self, support: Support) -> float:
        """The share of the target's energy that the least-squares fit of these terms leaves."""
        if support not in self._misfits:
            self._misfits[support] = float(self.residuals(support, self.weights(support)).sum())
        return self._misfits[support]

    def contributions(self, support: Support, weights: np.ndarray) -> np.ndarray:
        """The length of each term's part of the fit. With one group, its weight's modulus."""
        return np.sqrt((self.gram[:, support, support].real * np.abs(weights) ** 2).sum(axis=0))

    def square_root(self) -> tuple[np.ndarray, np.ndarray]:
        """A square matrix and a target with the same normal equations as all rows together."""
        squares, vectors = np.linalg.eigh(self.gram.sum(axis=0))
        roots = np.sqrt(squares.clip(SMALLEST_RIDGE))
        return roots[:, None] * vectors.conj().T, vectors.conj().T @ self.moments.sum(0) / roots

    def _block(self, support: Support, ridge: float | np.ndarray) -> np.ndarray:
        index = np.array(support, int)
        diagonal = np.broadcast_to(ridge + SMALLEST_RIDGE, self.size)[index] / len(self.gram)
        return self.gram[:, index[:, None], index] + np.diag(diagonal)
