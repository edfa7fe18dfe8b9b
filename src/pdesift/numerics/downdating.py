"""A factored band matrix less a few dense columns, H - U U', by Woodbury's identity."""

import numpy as np
from scipy.linalg import solve_triangular

from pdesift.numerics.block_tridiagonal import Cholesky


class Downdated(Cholesky):
    """The difference must stay positive definite. `inverse_band` is still that of H."""

    def __init__(self, factor: Cholesky, columns: np.ndarray) -> None:
        super().__init__(factor.diagonal, factor.below)
        solved = factor.solve(columns)
        self.complement = np.eye(columns.shape[1]) - columns.T @ solved
        self._root = np.linalg.cholesky(self.complement)
        # The inverse is that of H, plus the Gram matrix of these rows.
        self._rows = solve_triangular(self._root, solved.T, lower=True, check_finite=False)

    def whiten(self, right: np.ndarray) -> np.ndarray:
        """R times the columns of `right`, where R' R is the inverse."""
        return np.concatenate([super().whiten(right), self._rows @ right])

    def solve(self, right: np.ndarray) -> np.ndarray:
        return np.asarray(super().solve(right) + self._rows.T @ (self._rows @ right))

    def log_determinant(self) -> float:
        return super().log_determinant() + 2 * float(np.log(self._root.diagonal()).sum())
