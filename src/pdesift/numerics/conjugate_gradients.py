"""Preconditioned conjugate gradients for A x = b, with A symmetric and positive definite.

SciPy's `cg` takes one right-hand side at a time, stops on the plain norm of the residual, and
needs A to be linear over the complex numbers. Here the columns of b share each product with A,
the residual r is measured as sqrt(r' M r) with the preconditioner M, and a complex entry counts as
two real ones.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

Operator = Callable[[np.ndarray], np.ndarray]


class Solution(NamedTuple):
    values: np.ndarray
    converged: bool
    iterations: int


def conjugate_gradients(
    multiply: Operator,
    right: np.ndarray,
    *,
    max_iterations: int,
    precondition: Operator | None = None,
    rtol: float = 0.0,
    atol: float = 0.0,
) -> Solution:
    """Solve for a vector `right`, or for each of its columns, starting from zero.

    The iteration stops when every residual is below `atol`, or below `rtol` times its first size.
    """
    solution, direction, residual = np.zeros_like(right), np.zeros_like(right), right.copy()
    previous: np.ndarray | float = np.inf
    # Keeps a column that is already solved exactly from dividing zero by zero.
    tiny = np.finfo(right.dtype).tiny
    for iteration in range(max_iterations + 1):
        preconditioned = precondition(residual) if precondition else residual
        energy = np.vecdot(residual.T, preconditioned.T).real + tiny
        if iteration == 0:
            goal = np.maximum(rtol**2 * energy, max(atol**2, tiny))
        converged = bool((energy <= goal).all())
        if converged or iteration == max_iterations:
            break
        direction *= energy / previous
        direction += preconditioned
        image = multiply(direction)
        step = energy / (np.vecdot(direction.T, image.T).real + tiny)
        solution += step * direction
        residual -= step * image
        previous = energy
    return Solution(solution, converged, iteration)
