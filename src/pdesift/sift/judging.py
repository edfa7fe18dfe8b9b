"""`sift`'s verdict on the equations that another method chose."""

from collections.abc import Sequence

import numpy as np
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.core.result import Equation, Result
from pdesift.core.search import Search
from pdesift.sift import repair, subsets, weak
from pdesift.sift.thresholds import DISAGREEMENT, SYSTEMATIC


def judge(result: Result, runs: Sequence[xr.Dataset], search: Search) -> None:
    """Lower each status that the weak form does not bear out, on the runs as they were measured."""
    if not any(equation.fits for equation in result.equations):
        return
    try:
        own = subsets.solve(weak.build([repair.clean(run) for run in runs], search)).equations
    except InputError:
        result.doubt("the data is too small or too incomplete to judge it by")
        return
    for equation, best in zip(result.equations, own, strict=True):
        close = [best, *best.alternatives]
        terms = equation.coefficients.keys()
        same = next((other for other in close if other.coefficients.keys() == terms), None)
        if best.status not in ("found", "ambiguous"):
            result.doubt("no equation fits this data to its noise", equation)
        elif same is None:
            result.doubt(
                f"the terms {', '.join(map(str, best.coefficients))} fit the data better", equation
            )
        elif not _has_same_values(equation, same):
            result.doubt("its coefficients are off by more than the noise explains", equation)
        elif equation.fits:
            equation.status = best.status
            equation.alternatives = [other for other in close if other is not same]


def _has_same_values(equation: Equation, reference: Equation) -> bool:
    """Whether each major coefficient of `reference` is met, up to its errors."""
    for term, expected in reference.major.items():
        value = equation.coefficients[term]
        for along, points in equation.grid.items():
            value = np.interp(reference.grid[along], points, np.asarray(value))
        error, size, stderr = map(
            np.linalg.norm, (value - expected, expected, reference.stderr.get(term, 0))
        )
        if error > max(SYSTEMATIC * size, DISAGREEMENT * stderr):
            return False
    return True
