"""STRidge, the solver of PDE-FIND (Rudy, Brunton, Proctor and Kutz 2017, supplement 2.1).

    xi = argmin |y - Theta xi|^2 + ridge |xi|^2

Terms whose coefficients fall below a threshold are dropped, and the rest are fitted again, until
none is dropped. The survivors are then refitted by plain least squares.
"""

import numpy as np

from pdesift.classic.least_squares.design_matrix import DesignMatrix
from pdesift.classic.least_squares.normal_equations import Support
from pdesift.classic.least_squares.selection import (
    FLOOR,
    MIN_EXPLAINED,
    PENALTY,
    RIDGE,
    SparseFit,
    best_fit,
    constant_system,
    solve_each,
)
from pdesift.classic.least_squares.thresholding import ThresholdRidge
from pdesift.classic.pointwise_form.pointwise_library import PointwiseLibrary
from pdesift.core.errors import InputError
from pdesift.core.result import Result
from pdesift.core.settings import check_counts, check_numbers

SEARCHES = ("sweep", "holdout")
TRAINING_SHARE = 0.8
# Algorithm 2 prices a term at this multiple of the library's condition number.
CONDITION_MULTIPLE = 1e-3


def solve(
    library: PointwiseLibrary,
    *,
    ridge: float = RIDGE,
    normalize: bool = True,
    threshold: float | None = None,
    search: str = "sweep",
    penalty: float = PENALTY,
    floor: float = FLOOR,
    step: float = 1.0,
    steps: int = 25,
    term_price: float | None = None,
    seed: int = 0,
    min_explained: float = MIN_EXPLAINED,
) -> Result:
    """Threshold ridge regression at one `threshold`, or at the best one that `search` finds.

    - `sweep` tries many, and `best_fit` judges them by `penalty` and `floor`.
    - `holdout` is the published Algorithm 2, with `step` as d_tol, `steps` as tol_iters and
      `term_price` as eta. Like the original, it depends on the data's units.
    """
    if search not in SEARCHES:
        raise InputError(f"Unknown `search` {search!r}: choose {' or '.join(SEARCHES)}.")
    check_numbers(threshold=threshold, term_price=term_price, or_equal=True)
    check_numbers(step=step)
    check_counts(steps=steps, seed=seed, least=0)

    def fit(design: DesignMatrix) -> SparseFit:
        if threshold is None and search == "holdout":
            system = constant_system(design, "The holdout search")
            supports = [_holdout_search(design, ridge, normalize, step, steps, term_price, seed)]
        else:
            system = design.compress()
            solver = ThresholdRidge(system, ridge, normalize)
            supports = solver.sweep() if threshold is None else [solver.support(threshold)]
        return best_fit(system, supports, penalty, floor)

    return solve_each(library, fit, min_explained)


def _holdout_search(
    design: DesignMatrix,
    ridge: float,
    normalize: bool,
    step: float,
    steps: int,
    term_price: float | None,
    seed: int,
) -> Support:
    """Raise the threshold while the error on held-out rows falls; else go back and step finer."""
    rng = np.random.default_rng(seed)
    masks = [
        rng.permutation(m.size).reshape(m.shape) < TRAINING_SHARE * m.size for m in design.usable
    ]
    training, test = design.compress_part(masks), design.compress_part([~mask for mask in masks])
    if term_price is None:
        whole = design.compress()
        term_price = CONDITION_MULTIPLE * np.linalg.cond(
            whole.square_root()[0] * whole.column_norms
        )

    def error(support: Support) -> float:
        coefficients = training.coefficients(support, training.weights(support))
        weights = coefficients * test.column_norms[list(support)] / test.target_norm
        squares = test.residuals(support, weights).sum() * test.target_norm**2
        return float(squares + term_price * len(support))

    solver = ThresholdRidge(training, ridge, normalize)
    # The published thresholds act on unit columns, but on the target in its own units.
    unit = training.target_norm if normalize else 1.0
    best, threshold = solver.everything, step
    for done in range(steps):
        support = solver.support(threshold / unit)
        if support and error(support) <= error(best):
            best = support
        else:
            threshold = max(0.0, threshold - 2 * step)
            step = 2 * step / (steps - done)
        threshold += step
    return best
