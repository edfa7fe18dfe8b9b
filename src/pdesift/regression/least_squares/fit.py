"""Choose among the sets of terms that a solver tried, and write the result."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import numpy as np
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.core.result import Equation, Result
from pdesift.core.settings import check_numbers
from pdesift.library.pointwise_form.layout import PointwiseLibrary
from pdesift.regression.least_squares.design import Design
from pdesift.regression.least_squares.normal_equations import NormalEquations, Support

# The solvers' common defaults.
RIDGE = 1e-5
# A group has far fewer rows than the whole, and needs more help.
GROUP_RIDGE = 1e-3
PENALTY = 1.0
FLOOR = 1e-4
MIN_EXPLAINED = 0.9


@dataclass
class Fit:
    """The terms that a solver chose, and the others that it tried."""

    system: NormalEquations
    support: Support
    tried: list[Support]
    converged: bool = True
    # Per iteration, for solvers that iterate.
    history: dict[str, list[float]] = field(default_factory=dict)

    @property
    def coefficients(self) -> np.ndarray:
        """The least-squares refit, by group and term."""
        return self.system.coefficients(self.support, self.system.weights(self.support))


def best_fit(
    system: NormalEquations, supports: Iterable[Support], penalty: float, floor: float
) -> Fit:
    """The support with the least log(misfit + floor) + penalty x number of terms.

    The floor stands for the derivatives' own error, which further terms could always reduce.
    """
    check_numbers(penalty=penalty, or_equal=True)
    check_numbers(floor=floor)
    tried = [s for s in dict.fromkeys(tuple(sorted({*s, *system.forced})) for s in supports) if s]
    tried = tried or [min(((i,) for i in range(system.size)), key=system.misfit)]
    best = min(tried, key=lambda s: math.log(system.misfit(s) + floor) + penalty * len(s))
    return Fit(system, best, tried)


def constant_system(design: Design, solver: str) -> NormalEquations:
    """The normal equations, for a solver that knows no groups."""
    if design.coordinate is not None:
        raise InputError(f"{solver} fits constant coefficients only: use sgtr, dlrsr or sift.")
    return design.compress()


def solve_each(dataset: xr.Dataset, fit: Callable[[Design], Fit], min_explained: float) -> Result:
    """Fit every equation of a library. One that explains under `min_explained` does not fit."""
    check_numbers(min_explained=min_explained, or_equal=True)
    library = PointwiseLibrary.from_dataset(dataset)
    result = Result([], library.fields, library.dims, notes=list(dict.fromkeys(library.notes)))
    converged = all(r["converged"] for d in library.diagnostics["runs"] for r in d["rpca"].values())
    history = {}
    for plan in library.plans:
        design = Design(library, plan)
        found = fit(design)
        equation = _equation(design, found, library.vary, min_explained)
        result.equations.append(equation)
        converged &= found.converged
        history[str(plan.lhs)] = found.history
        if not equation.fits:
            result.notes.append(
                f"The best equation for {plan.lhs} explains {equation.explained:.0%} of it, under "
                f"the {min_explained:.0%} asked for. The library may lack a term, or the data may "
                "be too noisy for pointwise derivatives: try the method sift."
            )
    if not converged:
        result.notes.append("An iteration stopped before it converged: raise `max_iterations`.")
    iterations = max((len(s) for entry in history.values() for s in entry.values()), default=0)
    result.diagnostics = {"converged": converged, "iterations": iterations, "history": history}
    result.diagnostics |= library.diagnostics
    return result


def _equation(design: Design, fit: Fit, vary: str | None, min_explained: float) -> Equation:
    system, support = fit.system, fit.support
    terms = [design.plan.terms[index] for index in support]

    def by_term(values: np.ndarray) -> dict:
        return dict(zip(terms, values.T if vary else values[0].tolist(), strict=True))

    # Each coefficient can explain one row, whatever the data.
    free_share = 1 - len(support) * len(system.rows) / system.rows.sum()
    informative = free_share > 0 and system.energy.any()
    explained = max(0.0, 1 - system.misfit(support) / free_share) if informative else 0.0
    by_size = {len(s): system.misfit(s) ** 0.5 for s in sorted(fit.tried, key=system.misfit)[::-1]}
    return Equation(
        design.plan.lhs,
        by_term(fit.coefficients),
        by_term(system.standard_errors(support)),
        varies_along=vary,
        coordinate=design.coordinate,
        fits=bool(explained >= min_explained),
        explained=float(explained),
        residual_by_size=dict(sorted(by_size.items())),
    )
