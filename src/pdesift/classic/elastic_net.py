"""The elastic net (Zou and Hastie 2005), by scikit-learn's coordinate descent.

minimise |y - Theta w|^2 / 2 + strength (l1_ratio |w|_1 + (1 - l1_ratio) |w|^2 / 2)
"""

import warnings

import numpy as np

from pdesift.classic.least_squares.design_matrix import DesignMatrix
from pdesift.classic.least_squares.normal_equations import NormalEquations, Support
from pdesift.classic.least_squares.selection import (
    FLOOR,
    MIN_EXPLAINED,
    PENALTY,
    SparseFit,
    best_fit,
    constant_system,
    solve_each,
)
from pdesift.classic.pointwise_form.pointwise_library import PointwiseLibrary
from pdesift.core.errors import InputError
from pdesift.core.result import Result
from pdesift.core.settings import check_counts, check_numbers

MAX_ITERATIONS = 20_000
# No weight survives a strength of 1, since columns and target have unit length.
STRENGTHS = np.geomspace(1, 1e-4, 60)


def solve(
    library: PointwiseLibrary,
    *,
    l1_ratio: float = 0.99,
    strength: float | None = None,
    penalty: float = PENALTY,
    floor: float = FLOOR,
    max_iterations: int = MAX_ITERATIONS,
    min_explained: float = MIN_EXPLAINED,
) -> Result:
    """Select terms by the elastic net, and refit them by least squares.

    Theta and y have unit columns. Without a `strength`, `best_fit` chooses along the path.
    """
    check_numbers(l1_ratio=l1_ratio, strength=strength)
    check_counts(max_iterations=max_iterations)
    if l1_ratio > 1:
        raise InputError(f"The setting `l1_ratio` is a share, up to 1, not {l1_ratio}.")
    strengths = STRENGTHS / l1_ratio if strength is None else np.array([strength])

    def fit(design: DesignMatrix) -> SparseFit:
        system = constant_system(design, "This solver")
        path, iterations = _path(system, l1_ratio, strengths, max_iterations)
        found = best_fit(system, path, penalty, floor)
        chosen = [n for s, n in zip(path, iterations, strict=True) if s == found.support]
        found.converged = min(chosen, default=0) < max_iterations
        return found

    return solve_each(library, fit, min_explained)


def _path(
    system: NormalEquations, l1_ratio: float, strengths: np.ndarray, max_iterations: int
) -> tuple[list[Support], list[int]]:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import enet_path

    matrix, target = system.square_root()
    if system.forced:
        # Forced terms bear no penalty, which is the same as projecting them out.
        basis = np.linalg.qr(matrix[:, system.forced])[0]
        matrix, target = (a - basis @ (basis.conj().T @ a) for a in (matrix, target))
    if np.iscomplexobj(matrix):
        # scikit-learn is real: a weight's real and imaginary parts are penalised separately.
        matrix = np.block([[matrix.real, -matrix.imag], [matrix.imag, matrix.real]])
        target = np.concatenate([target.real, target.imag])
    with warnings.catch_warnings():
        # The result reports convergence itself, for the one strength that is chosen.
        warnings.simplefilter("ignore", ConvergenceWarning)
        _, weights, _, iterations = enet_path(
            matrix,
            target,
            l1_ratio=l1_ratio,
            alphas=strengths / len(target),
            max_iter=max_iterations,
            tol=1e-7,
            return_n_iter=True,
        )
    active = weights.reshape(-1, system.size, len(strengths)).any(axis=0)
    active[list(system.forced)] = True
    return [tuple(np.flatnonzero(column).tolist()) for column in active.T], iterations
