"""From cleaned runs and given equations to a result with their parameters."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import xarray as xr

from pdesift.core.algebra import substitute
from pdesift.core.calculus import derivative_by
from pdesift.core.errors import InputError
from pdesift.core.formulas import Formulas
from pdesift.core.result import STATUSES, Equation, Parameter, Result
from pdesift.core.terms import Sum, Term, Variable, evaluate_sum
from pdesift.sift.parameters import by_joint_fit, by_weak_form
from pdesift.sift.parameters.outcome import UNBOUNDED, Outcome
from pdesift.sift.parameters.starts import BETTER
from pdesift.sift.sampling import needs_joint_fit

Estimator = Callable[[Sequence[xr.Dataset], Formulas], Outcome]
ESTIMATORS: dict[str, Estimator] = {
    "weak_form": by_weak_form.estimate,
    "joint_fit": by_joint_fit.estimate,
}
# A parameter is undetermined if its standard error is over this share of both its value and its
# natural size. So one that is known to be near zero counts as determined.
VAGUE = 0.5
# It is also if the other parameters multiply its variance by this much.
MOST_INFLATED = 1e11
# The digits of a parameter inside a function, in the text of a term.
INNER_DIGITS = 6


# Trial values overflow, and so does the variance of a parameter that nothing holds.
@np.errstate(all="ignore")
def fit_parameters(runs: Sequence[xr.Dataset], formulas: Formulas, estimator: str | None) -> Result:
    """Without an `estimator`, the sampling decides."""
    outcome = _by_any_estimator(runs, formulas, estimator)
    result = outcome.result
    result.method, result.parameters = "sift", _parameters(formulas, outcome)
    vague = [name for name, parameter in result.parameters.items() if not parameter.determined]
    for index, (lhs, terms) in enumerate(formulas.sides.items()):
        equation = _equation(lhs, terms, formulas, outcome)
        equation.explained = float(outcome.explained[index])
        undetermined = any(derivative_by(terms, Variable(name)) for name in vague)
        findings = replace(outcome.findings[index], has_rivals=undetermined)
        equation.status = findings.status
        result.equations.append(equation)
        if equation.status == "no_equation":
            result.notes.append(f"No values were found at which the equation for {lhs} fits.")
        elif equation.status == "approximate":
            result.notes += [
                *findings.remarks(lhs),
                "The standard errors cannot show how a missing term shifts the values.",
            ]
        else:
            result.notes += outcome.findings[index].remarks(lhs)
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


def with_values(
    result: Result, formulas: Formulas, values: np.ndarray, covariance: np.ndarray
) -> Result:
    """The result of a fit in which every parameter was determined, with better values."""
    outcome = Outcome(result, values, covariance, np.full(len(values), np.inf), np.empty(0), [])
    equations = []
    for old, terms in zip(result.equations, formulas.sides.values(), strict=True):
        new = _equation(old.lhs, terms, formulas, outcome)
        equations.append(replace(old, coefficients=new.coefficients, stderr=new.stderr))
    return replace(result, equations=equations, parameters=_parameters(formulas, outcome))


def _by_any_estimator(
    runs: Sequence[xr.Dataset], formulas: Formulas, estimator: str | None
) -> Outcome:
    if estimator or any(map(needs_joint_fit, runs)):
        return _from_any_start(ESTIMATORS[estimator or "joint_fit"], runs, formulas)
    try:
        return _from_any_start(by_weak_form.estimate, runs, formulas)
    except InputError:
        # Noise takes a field below zero, where the weak form has no logarithm or root of it.
        with suppress(InputError):
            return _from_any_start(by_joint_fit.estimate, runs, formulas)
        raise


def _from_any_start(estimate: Estimator, runs: Sequence[xr.Dataset], formulas: Formulas) -> Outcome:
    """A poor start must not get the equation blamed, so the automatic one is tried after it."""
    if np.isnan(formulas.start).all():
        return estimate(runs, formulas)
    given = None
    with suppress(InputError):
        given = estimate(runs, formulas)
        if (
            all(f.status == "found" for f in given.findings)
            and given.result.diagnostics["converged"]
        ):
            return given
    try:
        own = estimate(runs, replace(formulas, start=formulas.start * np.nan))
    except InputError:
        if given is None:
            raise
        return given
    if given is not None and _badness(own) >= _badness(given, BETTER):
        return given
    own.result.notes.append("The given `start` led to a worse fit, so it was not used.")
    return own


def _badness(outcome: Outcome, allowance: float = 1.0) -> tuple[float, ...]:
    """Outcomes compare by their statuses, and then by what they leave unexplained."""
    ranks = sum(STATUSES.index(findings.status) for findings in outcome.findings)
    return (ranks, allowance * np.sum(1 - outcome.explained))


def _parameters(formulas: Formulas, outcome: Outcome) -> dict[str, Parameter]:
    errors = np.sqrt(np.abs(outcome.covariance.diagonal())) + 1e-300
    correlations = np.nan_to_num(outcome.covariance / errors / errors[:, None]).clip(-1, 1)
    sizes = np.maximum(np.abs(outcome.values), outcome.scales)
    # In precise data, only rounding bounds the errors of parameters that act together.
    squares, axes = np.linalg.eigh(correlations)
    errors[axes**2 @ (1 / squares.clip(1e-16)) > MOST_INFLATED] = np.inf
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
