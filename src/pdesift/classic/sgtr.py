"""SGTR: STRidge for coefficients that vary along an axis (Rudy, Alla, Brunton and Kutz 2019).

    xi_g = argmin |y_g - Theta_g xi_g|^2 + ridge |xi_g|^2    at each point g of the axis

A term is dropped at all points at once, if the norm of its contribution is below a threshold.
"""

from pdesift.classic.least_squares.design_matrix import DesignMatrix
from pdesift.classic.least_squares.selection import (
    FLOOR,
    GROUP_RIDGE,
    MIN_EXPLAINED,
    PENALTY,
    SparseFit,
    best_fit,
    solve_each,
)
from pdesift.classic.least_squares.thresholding import ThresholdRidge
from pdesift.classic.pointwise_form.pointwise_library import PointwiseLibrary
from pdesift.core.result import Result

# The published loss is N log(RSS/N + AIC_FLOOR) + 2k, for targets of unit length in each group.
AIC_FLOOR = 1e-5


def solve(
    library: PointwiseLibrary,
    *,
    ridge: float = GROUP_RIDGE,
    penalty: float | None = None,
    floor: float | None = None,
    min_explained: float = MIN_EXPLAINED,
) -> Result:
    """One ridge regression per point of the axis; a term is dropped at all points or at none.

    `best_fit` judges the thresholds. Left open, `penalty` and `floor` make that the published loss.
    """

    def fit(design: DesignMatrix) -> SparseFit:
        system = design.compress()
        rows = float(system.rows.mean())
        price, least = (
            (PENALTY, FLOOR) if design.coordinate is None else (2 / rows, AIC_FLOOR * rows)
        )
        return best_fit(
            system,
            ThresholdRidge(system, ridge).sweep(),
            price if penalty is None else penalty,
            least if floor is None else floor,
        )

    result = solve_each(library, fit, min_explained)
    if not result.equations[0].varies_along:
        result.notes.append("No axis was given to `vary`, so the coefficients are constant.")
    return result
