"""Answers that fit to the noise, but that something else would imitate. None of them is `found`."""

from collections.abc import Iterable, Sequence

import numpy as np

from pdesift.core.result import ByTerm, Equation, Result
from pdesift.core.search import Search
from pdesift.core.terms import Term, Variable, variables_of
from pdesift.sift.widening.standing import powers_by_site


def varying_terms(equation: Equation) -> set[Term]:
    return {term for term, c in equation.coefficients.items() if np.any(c != np.ravel(c)[0])}


def holds_rates(terms: Iterable[Term], lhs: Variable) -> bool:
    return any(lhs.derivative[0] in variable.derivative for variable in variables_of(terms))


def doubt_the_order(result: Result, new: Equation, old: Equation) -> None:
    """Eliminating a hidden field leaves time derivatives of the first-order terms."""
    others = [term for term in new.major if term != Term.of(old.lhs)]
    if new.lhs != old.lhs and holds_rates(others, old.lhs):
        result.doubt("such damping is also what a memory or a hidden field leaves", new)


def doubt_a_series(result: Result, equation: Equation, names: Sequence[str]) -> None:
    """For powers of these fields or coordinates, which no function has competed with."""
    if max(map(len, powers_by_site(equation, names)), default=0) > 2:
        _make_ambiguous(
            result,
            equation,
            f"The powers in the equation for {equation.lhs} may be the series of a function, and "
            "none was tried here. Offer one with `extra`.",
        )


def with_doubt_of_series(result: Result, search: Search) -> Result:
    """For the joint fit, which tries no functions."""
    for equation in result.equations if search.terms is None else ():
        doubt_a_series(result, equation, result.fields)
    return result


def doubt_the_variation(result: Result, equation: Equation, along: str) -> None:
    """For coefficients that vary although the user did not ask for it."""
    varying, lhs = varying_terms(equation), equation.lhs
    orders = {len(variable.derivative) for variable in variables_of(equation.coefficients)}
    # In time, a drifting gain looks like a rate, and a shaking instrument like a flow.
    slopes = ((), *((dim,) for dim in result.dims[1:]))
    gain = {Term.of(Variable(lhs.name, each)) for each in slopes if along == lhs.derivative[0]}
    if not varying or equation.status not in ("found", "ambiguous"):
        return
    # A gain that varies, as by vignetting, scales the terms that are not linear.
    scaled = {term for term in varying if sum(power for _, power in term.powers) > 1}
    if varying <= {Term(), *gain, *scaled}:
        steady = [term for term in equation.coefficients if term not in varying - scaled]
        values, errors = (
            ByTerm({term: np.asarray(table[term]).mean().item() for term in steady})
            for table in (equation.coefficients, equation.stderr)
        )
        equation.alternatives.insert(0, Equation(lhs, values, errors))
        note = (
            f"What varies along {along} in the equation for {lhs} could also be the instrument's "
            "offset, gain or position. If it is, the first alternative holds."
        )
    elif len(equation.coefficients) == 1 and orders <= {0, 1}:
        note = (
            f"One term that varies describes any single front or mode of {lhs.name}, whatever "
            "drives it. A run from another start would tell."
        )
    # A conductivity that varies gives two derivatives a varying coefficient.
    elif len(varying) > 1 + all(any(v.derivative for v in t.variables) for t in varying):
        note = f"Several coefficients that vary can stand in for a function of {lhs.name}."
    else:
        return
    _make_ambiguous(result, equation, note)


def _make_ambiguous(result: Result, equation: Equation, note: str) -> None:
    if equation.status in ("found", "ambiguous"):
        equation.status = "ambiguous"
        result.notes.append(note)
