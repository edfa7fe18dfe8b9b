"""Compare found equations with the true ones, by equations 16 and 17 of the DLrSR paper."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import numpy as np

from pdesift.core.result import Equation, Result
from pdesift.core.terms import Term
from pdesift.models.definition import Model, Table, table_equations


class Score(NamedTuple):
    # Every equation was reported as found, with the true terms and no others but minor ones.
    right_terms: bool
    # Constant coefficients (eq. 16): the mean relative error over the true terms, where a missed
    # term counts 100%. Varying ones (eq. 17): the 1-norm of the error over that of the truth.
    error_percent: float
    # Eq. 16's deviation over the coefficients; NaN for varying ones.
    error_std_percent: float
    # The share of the data's axis on which varying coefficients were reported, and so scored.
    axis_share: float


def score(result: Result, truth: Model | Table) -> Score:
    """Score a result against a model, or a table such as `{"u_t": {"u_xx": 0.1}}`."""
    found = {equation.lhs: equation for equation in result.equations}
    reported = {name: points for e in result.equations for name, points in e.grid.items()}
    if isinstance(truth, Model):
        true = truth.truth(reported)
    else:
        true = table_equations(truth, result.fields, result.dims, reported)
    pairs = [(found.get(equation.lhs, Equation(equation.lhs)), equation) for equation in true]
    right = all(_is_right(*pair) for pair in pairs)

    if any(equation.varies_along for pair in pairs for equation in pair):
        error, size = np.array([_norms(*pair) for pair in pairs]).sum(axis=0)
        share = _axis_share(truth, reported) if isinstance(truth, Model) else np.nan
        return Score(right, float(100 * error / size), np.nan, share)
    errors = [
        error
        for ours, theirs in pairs
        for error in errors_percent(ours.coefficients, theirs.coefficients)
    ]
    return Score(right, float(np.mean(errors)), float(np.std(errors)), np.nan)


def errors_percent(found: Mapping[Term, Any], true: Mapping[Term, Any]) -> list[float]:
    """The relative error of each true term's constant coefficient. A missed term has 100%."""
    return [100 * np.abs(found.get(term, 0.0) / c - 1) for term, c in true.items()]


def has_true_terms(
    found: Collection[Term], minor: Collection[Term], true: Collection[Term]
) -> bool:
    """Whether all true terms are among those found, and any others among the `minor` of them."""
    return set(found) - set(minor) <= set(true) <= set(found)


def _is_right(found: Equation, true: Equation) -> bool:
    terms = {term for term, c in found.coefficients.items() if np.any(c)}
    same_axis = true.varies_along in (None, found.varies_along)
    return bool(found.fits and same_axis and has_true_terms(terms, found.minor, true.coefficients))


def _norms(found: Equation, true: Equation) -> tuple[float, float]:
    """Eq. 17's numerator, in which spurious terms count too, and its denominator."""
    crossed = true.varies_along and found.varies_along not in (None, true.varies_along)
    ours = {} if crossed else found.coefficients
    error = sum(
        np.mean(np.abs(ours.get(term, 0.0) - true.coefficients.get(term, 0.0)))
        for term in ours | true.coefficients
    )
    return float(error), float(sum(np.mean(np.abs(c)) for c in true.coefficients.values()))


def _axis_share(model: Model, reported: dict[str, np.ndarray]) -> float:
    axes = model.recorded_coordinates()
    return min((float(np.ptp(p) / np.ptp(axes[d])) for d, p in reported.items()), default=np.nan)
