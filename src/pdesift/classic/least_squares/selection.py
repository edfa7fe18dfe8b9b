"""Choose among the sets of terms that a solver tried, and write the result."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import numpy as np

from pdesift.classic.least_squares.design_matrix import DesignMatrix
from pdesift.classic.least_squares.normal_equations import NormalEquations, Support
from pdesift.classic.pointwise_form.pointwise_library import PointwiseLibrary
from pdesift.core.errors import InputError
from pdesift.core.result import ByTerm, Equation, Result
from pdesift.core.settings import check_numbers

# The solvers' common defaults.
RIDGE = 1e-5
# A group has far fewer rows than the whole, and needs more help.
GROUP_RIDGE = 1e-3
PENALTY = 1.0
FLOOR = 1e-4
MIN_EXPLAINED = 0.9

# A swap of terms must leave less than this share of the misfit.
SWAP_GAIN = 0.9
# With fewer rows per coefficient, some choice of terms fits anything.
FEWEST_ROWS = 5
# An equation is incomplete if its misfit is this many times the whole library's. An allowance is
# added to the latter, because many terms can also fit the error of the derivatives.
MAX_MISFIT_RATIO = 20
DERIVATIVE_ERROR = 1e-3


@dataclass
class SparseFit:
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

    @property
    def explained(self) -> float:
        """The adjusted R^2: the explained share of the target, corrected for the term count."""
        system = self.system
        free_share = 1 - len(self.support) / system.rows.mean()
        if free_share <= 0 or not system.energy.any():
            return 0.0
        return float(max(0.0, 1 - system.misfit(self.support) / free_share))


def best_fit(
    system: NormalEquations, supports: Iterable[Support], penalty: float, floor: float
) -> SparseFit:
    """Choose the support with the least log(misfit + floor) + penalty x number of terms.

    The floor stands for the derivatives' own error, which further terms could always reduce.
    """
    check_numbers(penalty=penalty, or_equal=True)
    check_numbers(floor=floor)
    tried = [s for s in dict.fromkeys(tuple(sorted({*s, *system.forced})) for s in supports) if s]
    tried = tried or [min(((i,) for i in range(system.size)), key=system.misfit)]
    best = min(tried, key=lambda s: math.log(system.misfit(s) + floor) + penalty * len(s))
    return SparseFit(system, best, tried)


def swap_terms(fit: SparseFit) -> SparseFit:
    """Swap one term for another for as long as that lowers the misfit.

    Thresholds cannot tell nearly equal columns apart, such as u_xx and u*u_xx in kelvin.
    """
    system, support = fit.system, fit.support
    while True:
        neighbours = [
            tuple(sorted({*support, entering} - {leaving}))
            for leaving in set(support) - set(system.forced)
            for entering in set(range(system.size)) - set(support)
        ]
        best = min(neighbours, key=system.misfit, default=support)
        if system.misfit(best) >= SWAP_GAIN * system.misfit(support):
            return SparseFit(system, support, [*fit.tried, support])
        support = best


def constant_system(design: DesignMatrix, solver: str) -> NormalEquations:
    """Return the normal equations, for a solver that cannot fit varying coefficients."""
    if design.coordinate is not None:
        raise InputError(f"{solver} fits constant coefficients only: use sgtr, dlrsr or sift.")
    return design.compress()


def solve_each(
    library: PointwiseLibrary, fit: Callable[[DesignMatrix], SparseFit], min_explained: float
) -> Result:
    """Fit every equation of a library. A `min_explained` of 0 turns the verdict off."""
    check_numbers(min_explained=min_explained, or_equal=True)
    if not isinstance(library, PointwiseLibrary):
        raise InputError("This solver needs the library form `pointwise`: set `form` to that.")
    result = Result([], library.fields, library.dims, notes=list(dict.fromkeys(library.notes)))
    converged = all(r["converged"] for d in library.diagnostics["runs"] for r in d["rpca"].values())
    history = {}
    for plan in library.plans:
        design = DesignMatrix(library, plan)
        found = fit(design)
        equation = _equation(design, found, library.vary)
        result.equations.append(equation)
        converged &= found.converged
        history[str(plan.lhs)] = found.history
        if min_explained and (reason := _rejection_reason(found, min_explained)):
            equation.status = "no_equation"
            result.notes.append(f"The best equation for {plan.lhs} {reason}")
    if not converged:
        result.notes.append("An iteration stopped before it converged: raise `max_iterations`.")
    iterations = max((len(s) for entry in history.values() for s in entry.values()), default=0)
    result.diagnostics = {"converged": converged, "iterations": iterations, "history": history}
    result.diagnostics |= library.diagnostics
    return result


def _rejection_reason(fit: SparseFit, min_explained: float) -> str | None:
    """Return why the data does not support this fit, or None if nothing is plainly wrong."""
    system, rows = fit.system, fit.system.rows.mean()
    if rows < FEWEST_ROWS * len(fit.support):
        return (
            f"has under {FEWEST_ROWS} cells per coefficient, too few to judge it: give more data, "
            "or subsample less."
        )
    if fit.explained < min_explained:
        return (
            f"explains {fit.explained:.0%} of it, under the {min_explained:.0%} asked for. The "
            "library may lack a term, or the data may be too noisy for pointwise derivatives: try "
            "the method sift."
        )
    least = system.misfit(tuple(range(system.size))) + DERIVATIVE_ERROR
    if rows >= FEWEST_ROWS * system.size and system.misfit(fit.support) > MAX_MISFIT_RATIO * least:
        return (
            "leaves out much that further terms explain: lower `penalty`, or try the method sift."
        )
    return None


def _equation(design: DesignMatrix, fit: SparseFit, vary: str | None) -> Equation:
    system, support = fit.system, fit.support
    terms = [design.plan.terms[index] for index in support]
    values = fit.coefficients.T if vary else fit.coefficients[0].tolist()
    by_size = {len(s): system.misfit(s) ** 0.5 for s in sorted(fit.tried, key=system.misfit)[::-1]}
    return Equation(
        design.plan.lhs,
        ByTerm(zip(terms, values, strict=True)),
        varies_along=vary,
        coordinate=design.coordinate,
        explained=fit.explained,
        residual_by_size=dict(sorted(by_size.items())),
    )
