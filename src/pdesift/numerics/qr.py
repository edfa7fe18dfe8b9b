"""The one factorisation that the search repeats."""

import numpy as np
from scipy.linalg import get_lapack_funcs


def triangular(matrix: np.ndarray) -> np.ndarray:
    """The factor R of a QR decomposition. The recursive routine is the fastest on tall matrices."""
    size = min(matrix.shape)
    factors, _, _ = get_lapack_funcs("geqrt", (matrix,))(min(size, 32), matrix)
    return np.triu(factors[:size])
