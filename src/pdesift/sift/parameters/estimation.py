"""From cleaned runs and given equations to a result with their parameters."""

from collections.abc import Sequence

import numpy as np
import xarray as xr

from pdesift.core.algebra import substitute
from pdesift.core.calculus import derivative_by
from pdesift.core.formulas import Formulas
from pdesift.core.result import Equation, Parameter, Result
from pdesift.core.terms import Sum, Term, Variable, evaluate_sum
from pdesift.sift.parameters import by_joint_fit, by_weak_form
from pdesift.sift.parameters.outcome import UNBOUNDED, Outcome
from pdesift.sift.verdict.status import status_of

# A parameter is undetermined if its standard error is over this share of both its value and its
# natural size. So one that is known to be near zero counts as determined.
VAGUE = 0.5
# The digits of a parameter inside a function, in the text of a term.
INNER_DIGITS = 6


def fit_parameters(runs: Sequence[xr.Dataset], formulas: Formulas, jointly: bool) -> Result:
    # Trial values overflow, and are then given up.
    with np.errstate(all="ignore"):
        outcome = (by_joint_fit if jointly else by_weak_form).estimate(runs, formulas)
    result = outcome.result
    result.method, result.parameters = "sift", _parameters(formulas, outcome)
    vague = [name for name, parameter in result.parameters.items() if not parameter.determined]
    for index, (lhs, terms) in enumerate(formulas.sides.items()):
        equation = _equation(lhs, terms, formulas, outcome)
        equation.explained = float(outcome.explained[index])
        equation.status = status_of(
            explains_the_data=outcome.explains_the_data[index],
            fits_to_the_noise=outcome.fits_to_the_noise[index],
            has_rivals=any(derivative_by(terms, Variable(name)) for name in vague),
        )
        result.equations.append(equation)
        if equation.status == "no_equation":
            result.notes.append(f"At no values does the equation for {lhs} explain the data.")
        elif equation.status == "approximate":
            result.notes.append(
                f"The equation for {lhs} misses the data by more than its noise. The standard "
                "errors allow for that, but cannot show how a missing term shifts the values."
            )
    if vague:
        result.notes.append(
            f"The data does not determine {', '.join(vague)}: write a known value into the "
            "equation, merge parameters that act together, or add a run from another start."
        )
    for name, value, *ends in zip(
        result.parameters, outcome.values, formulas.lower, formulas.upper, strict=True
    ):
        if np.isclose(
            value, ends, rtol=1e-6, atol=1e-6 * (result.parameters[name].stderr or 0)
        ).any():
            result.notes.append(
                f"{name} is at its bound, where its standard error is only a guide."
            )
    if not result.diagnostics["converged"]:
        result.notes.append("The fit did not converge: give the parameters a `start`.")
    return result


def _parameters(formulas: Formulas, outcome: Outcome) -> dict[str, Parameter]:
    errors = np.sqrt(np.abs(outcome.covariance.diagonal())) + 1e-300
    correlations = (outcome.covariance / errors / errors[:, None]).clip(-1, 1)
    sizes = np.maximum(np.abs(outcome.values), outcome.scales)
    names = [parameter.name for parameter in formulas.parameters]
    return {
        name: Parameter(
            float(outcome.values[i]),
            float(errors[i]) if errors[i] < 0.01 * UNBOUNDED * sizes[i] else None,
            determined=bool(errors[i] < VAGUE * sizes[i]),
            correlations={n: float(correlations[i, j]) for j, n in enumerate(names) if j != i},
        )
        for i, name in enumerate(names)
    }


def _equation(lhs: Variable, terms: Sum, formulas: Formulas, outcome: Outcome) -> Equation:
    """Multiplied out. The parameters among a term's own factors go into its coefficient."""
    exact = dict(zip(formulas.parameters, outcome.values.tolist(), strict=True))
    rounded = {parameter: float(f"{value:.{INNER_DIGITS}g}") for parameter, value in exact.items()}
    coefficients: dict[Term, Sum] = {}
    for term, number in terms.items():
        outer = Term(tuple(p for p in term.powers if Term((p,)).variables <= exact.keys()))
        inner = Term(tuple(p for p in term.powers if p not in outer.powers))
        for product, factor in substitute({inner: number}, rounded).items():
            own = coefficients.setdefault(product, {})
            own[outer] = own.get(outer, 0) + factor
    equation = Equation(lhs)
    for term, coefficient in coefficients.items():
        slopes = [evaluate_sum(derivative_by(coefficient, p), exact.__getitem__) for p in exact]
        equation.coefficients[term] = np.asarray(
            evaluate_sum(coefficient, exact.__getitem__)
        ).item()
        equation.stderr[term] = float(abs(np.conj(slopes) @ outcome.covariance @ slopes) ** 0.5)
    return equation
