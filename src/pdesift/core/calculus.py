"""Symbolic derivatives of terms. A sum of terms is a mapping from term to coefficient."""

from collections.abc import Callable, Iterable
from functools import cache

from pdesift.core.terms import Factor, Function, Term, Variable

Sum = dict[Term, complex]


def add(parts: Iterable[tuple[Term, complex]]) -> Sum:
    total: Sum = {}
    for term, coefficient in parts:
        total[term] = total.get(term, 0) + coefficient
    return {term: coefficient for term, coefficient in total.items() if coefficient}


@cache
def total_derivative(term: Term, dims: tuple[str, ...], coordinates: tuple[str, ...]) -> Sum:
    """The derivative along each of `dims` in turn, multiplied out."""
    if not dims:
        return {term: 1}

    def of_variable(variable: Variable) -> Sum:
        if variable.name in coordinates:
            return {Term(): 1} if variable.name == dims[0] else {}
        return {Term.of(Variable(variable.name, (*variable.derivative, dims[0]))): 1}

    return add(
        (result, first * second)
        for step, first in _differentiate(term, of_variable).items()
        for result, second in total_derivative(step, dims[1:], coordinates).items()
    )


@cache
def partial_derivative(term: Term, variable: Variable, direction: complex) -> Sum:
    """The rate of change as one variable moves in a direction of the complex plane."""
    return _differentiate(term, lambda other: {Term(): direction} if other == variable else {})


def _differentiate(term: Term, of_variable: Callable[[Variable], Sum]) -> Sum:
    return add(
        (Term.from_powers((*term.powers, (factor, -1), *inner.powers)), power * coefficient)
        for factor, power in term.powers
        for inner, coefficient in _chain(factor, of_variable).items()
    )


def _chain(factor: Factor, of_variable: Callable[[Variable], Sum]) -> Sum:
    if isinstance(factor, Variable):
        return of_variable(factor)
    argument, scale = factor.argument, factor.scale
    inner = {term: scale * c for term, c in _differentiate(argument, of_variable).items()}

    def conjugate(term: Term) -> Term:
        return Term.of(Function("conj", term)) if term.powers else term

    def power(name: str, exponent: int = 1) -> Term:
        return Term.from_powers([(Function(name, argument, scale), exponent)])

    mirrored = {conjugate(term): c.conjugate() for term, c in inner.items()}
    if factor.name == "conj":
        return mirrored
    if factor.name == "abs":
        halves = ((conjugate(argument), inner), (argument, mirrored))
        return add(
            (power("abs", -1) * other * term, scale * c / 2)
            for other, change in halves
            for term, c in change.items()
        )
    outer, multiple = {
        "sin": (power("cos"), 1),
        "cos": (power("sin"), -1),
        "tan": (power("cos", -2), 1),
        "sinh": (power("cosh"), 1),
        "cosh": (power("sinh"), 1),
        "tanh": (power("cosh", -2), 1),
        "exp": (power("exp"), 1),
        "sqrt": (power("sqrt", -1), 0.5),
        "log": (Term.from_powers((f, -p) for f, p in argument.powers), 1 / scale),
    }[factor.name]
    return {outer * term: multiple * c for term, c in inner.items()}
