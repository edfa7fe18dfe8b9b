"""Split a matrix into a low-rank and a sparse part, one augmented-Lagrangian step at a time.

    minimise |Z|_* + lambda |E|_1  subject to  Z + E = M

    Z <- SVT(M - E + Y / eta, 1 / eta)           shrinks the singular values (eq. 7)
    E <- shrink(M - Z + Y / eta, lambda / eta)   shrinks each entry (eq. 8, 9)
    Y <- Y + eta (M - Z - E)                     the multiplier (eq. 10)
    eta <- min(rho eta, eta_max)                 the penalty

Algorithms 1 and 2 of Li, Sun, Zhao and Lehman (AAAI 2020) share this iteration. Their eq. 8 has
-Y / eta, which is a misprint: the Lagrangian, eq. 5, requires the plus.
"""

import numpy as np

# The first penalty, times the matrix's norm: the first step then keeps at most one component.
FIRST_PENALTY = 1.25
# The penalty stops growing where the Gram matrix no longer resolves singular values.
LARGEST_PENALTY = 1e8
# Directions followed beyond the current rank, so that it can grow from one step to the next.
SPARE_DIRECTIONS = 10
SPARE_SHARE = 0.15
# Above this share of all directions, following a subspace is no cheaper than taking them all.
SUBSPACE_SHARE = 0.55


def wide(matrix: np.ndarray) -> np.ndarray:
    """The matrix or its transpose, whichever is no taller than wide."""
    return matrix if matrix.shape[0] <= matrix.shape[1] else matrix.T


def gram_spectrum(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Singular values (descending) and left vectors of a wide matrix.

    Several times faster than an SVD, and good for values above 1e-7 of the largest.
    """
    squares, vectors = np.linalg.eigh(matrix @ matrix.conj().T)
    return np.sqrt(squares[::-1].clip(0)), np.ascontiguousarray(vectors[:, ::-1])


def nuclear_norm(matrix: np.ndarray) -> float:
    matrix = wide(matrix)
    return float(np.sqrt(np.linalg.eigvalsh(matrix @ matrix.conj().T).clip(0)).sum())


class ExactThresholding:
    """Singular-value thresholding (eq. 7) by a full decomposition."""

    def __init__(self) -> None:
        # Those of the last result.
        self.singular_values = np.zeros(0)

    def shrink(self, matrix: np.ndarray, threshold: float, out: np.ndarray) -> None:
        left, values, right = np.linalg.svd(matrix, full_matrices=False)
        rank = np.count_nonzero(values > threshold)
        self.singular_values = values[:rank] - threshold
        np.matmul(left[:, :rank] * self.singular_values, right[:rank], out=out)


class RandomisedThresholding:
    """Singular-value thresholding (eq. 7) of a sequence of wide matrices that change little.

    While the rank is low, one power step from the last matrix's leading directions, and from a few
    random ones, replaces the decomposition of the whole matrix.
    """

    def __init__(self) -> None:
        # Approximate right singular vectors, as rows.
        self.directions: np.ndarray | None = None
        self.singular_values = np.zeros(0)
        self.rng = np.random.default_rng(0)

    def shrink(self, matrix: np.ndarray, threshold: float, out: np.ndarray) -> None:
        size, length = matrix.shape
        followed = int(len(self.singular_values) * (1 + SPARE_SHARE)) + SPARE_DIRECTIONS
        if followed > SUBSPACE_SHARE * size:
            values, left = gram_spectrum(matrix)
            rank = np.count_nonzero(values > threshold)
            left, self.directions = left[:, :rank], None
            rest = [left.conj().T, matrix]
        else:
            known = np.zeros((0, length)) if self.directions is None else self.directions[:followed]
            fresh = self.rng.standard_normal((followed - len(known), length))
            basis = np.linalg.qr(matrix @ np.vstack([known, fresh]).conj().T)[0]
            rows = basis.conj().T @ matrix
            values, rotation = gram_spectrum(rows)
            rank = np.count_nonzero(values > threshold)
            self.directions = rotation.conj().T @ rows
            left, rest = basis @ rotation[:, :rank], [self.directions[:rank]]
        np.linalg.multi_dot([left * (1 - threshold / values[:rank]), *rest], out=out)
        self.singular_values = values[:rank] - threshold


class LowRankPlusSparse:
    """The state of the iteration that splits `matrix` into `low_rank` and `sparse`.

    lambda is `sparsity / sqrt(longer side)`, and the penalty starts from the matrix's norm, so
    nothing depends on units. NaN cells bind nothing: the low-rank part fills them.

    With `as_printed`, the multiplier starts at M / J(M) instead of zero, and every step takes a
    full singular value decomposition.
    """

    def __init__(
        self, matrix: np.ndarray, sparsity: float, growth: float, as_printed: bool = False
    ) -> None:
        self.transposed = matrix.shape[0] > matrix.shape[1]
        missing = np.isnan(wide(matrix))
        self.missing = missing if missing.any() else None
        self.matrix = np.ascontiguousarray(np.where(missing, 0, wide(matrix)))
        self.norm = float(np.linalg.norm(self.matrix)) or 1.0
        self.weight = sparsity / np.sqrt(max(matrix.shape))
        self.growth = growth
        self.penalty = FIRST_PENALTY / self.norm
        self.thresholding = ExactThresholding() if as_printed else RandomisedThresholding()
        self._low_rank = np.zeros_like(self.matrix)
        # The multiplier over the penalty, and the matrix that the next step will shrink.
        self._multiplier = np.zeros_like(self.matrix)
        if as_printed and self.matrix.any():
            self._multiplier += self.matrix / (_dual_norm(self.matrix, self.weight) * self.penalty)
        self._next = self.matrix + self._multiplier

    @property
    def low_rank(self) -> np.ndarray:
        return self._low_rank.T if self.transposed else self._low_rank

    @property
    def sparse(self) -> np.ndarray:
        sparse = self.matrix + self._multiplier - self._next
        if self.missing is not None:
            sparse[self.missing] = 0
        return sparse.T if self.transposed else sparse

    def objective(self) -> float:
        """Return the value to minimise, counting all that is not low-rank as sparse."""
        rest = np.abs(self.matrix - self._low_rank)
        total = rest.sum() if self.missing is None else rest.sum(where=~self.missing)
        return float(self.thresholding.singular_values.sum() + self.weight * total)

    def step(self, fitted: np.ndarray | None = None, coupling: float = 0.0) -> float:
        """Update both parts and the multiplier; return the constraint's relative residual.

        With a `fitted` matrix, the objective also has coupling/2 |low_rank - fitted|^2 (eq. 12).
        """
        low_rank, multiplier, work = self._low_rank, self._multiplier, self._next
        if fitted is not None and coupling:
            work *= self.penalty / (self.penalty + coupling)
            work += coupling / (self.penalty + coupling) * wide(fitted)
        self.thresholding.shrink(work, 1 / (self.penalty + coupling), out=low_rank)

        # What shrinkage (eq. 8, 9) leaves out of the sparse part is the new multiplier (eq. 10).
        np.subtract(self.matrix, low_rank, out=work)
        work += multiplier
        _clip_modulus(work, self.weight / self.penalty)
        if self.missing is not None:
            work[self.missing] = 0
        residual = np.subtract(work, multiplier, out=multiplier)
        size = float(np.linalg.norm(residual)) / self.norm

        growth = min(self.growth, LARGEST_PENALTY / (self.penalty * self.norm))
        self.penalty *= growth
        work *= 1 / growth
        # matrix - sparse = low_rank + residual
        residual += low_rank
        residual += work
        self._multiplier, self._next = work, residual
        return size


def _dual_norm(matrix: np.ndarray, weight: float) -> float:
    """Return J(M) = max(|M|_2, max |M_ij| / lambda).

    The paper does not define J. This is the usual choice of the inexact augmented Lagrangian
    method, the least scale at which M / J(M) is feasible for the dual problem.
    """
    return float(max(np.linalg.norm(matrix, 2), np.abs(matrix).max() / weight))


def _clip_modulus(values: np.ndarray, bound: float) -> None:
    """Cut each modulus down to `bound`, in place, keeping the phase."""
    if np.iscomplexobj(values):
        modulus = np.abs(values)
        values *= np.divide(bound, np.maximum(modulus, bound, out=modulus), out=modulus)
    else:
        np.clip(values, -bound, bound, out=values)
