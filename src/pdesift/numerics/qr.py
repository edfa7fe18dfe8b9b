"""Small least-squares problems, and the triangular factors that compress them."""

import numpy as np
from scipy.linalg import get_lapack_funcs


def triangular(matrix: np.ndarray) -> np.ndarray:
    """The factor R of a QR decomposition. The recursive routine is the fastest on tall matrices."""
    size = min(matrix.shape)
    factors, _, _ = get_lapack_funcs("geqrt", (matrix,))(min(size, 32), matrix)
    return np.triu(factors[:size])


def square_root(gram: np.ndarray) -> np.ndarray:
    """A triangle R with R'R = `gram`, which may be singular and have columns of any scale."""
    norms = np.sqrt(np.abs(gram.diagonal())) + 1e-150
    squares, vectors = np.linalg.eigh(gram / norms / norms[:, None])
    return triangular((vectors * np.sqrt(squares.clip(1e-15))).T) * norms


def least_squares(
    matrix: np.ndarray, target: np.ndarray, bounds: tuple[np.ndarray, np.ndarray] | None = None
) -> np.ndarray:
    """For columns of any scale. Combinations that the matrix hardly determines are left at zero."""
    norms = np.linalg.norm(matrix, axis=0) + 1e-300
    solution = np.linalg.lstsq(matrix / norms, target, rcond=1e-6)[0] / norms
    if bounds is None or ((bounds[0] <= solution) & (solution <= bounds[1])).all():
        return solution
    from scipy.optimize import lsq_linear  # slow to import, and seldom needed

    scaled = (bounds[0] * norms, bounds[1] * norms)
    return lsq_linear(matrix / norms, target, scaled, "bvls").x / norms
