"""Symbolic derivatives of terms."""

from collections.abc import Callable
from functools import cache

from pdesift.core.algebra import add, multiply, power
from pdesift.core.terms import Factor, Function, Sum, Term, Variable


@cache
def total_derivative(term: Term, dims: tuple[str, ...], coordinates: tuple[str, ...]) -> Sum:
    """The derivative along each of `dims` in turn, multiplied out.

    `coordinates` names the variables that are no fields: the axes, and any parameters.
    """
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


def derivative_along(terms: Sum, dim: str, coordinates: tuple[str, ...]) -> Sum:
    """`total_derivative` of a sum, along one axis."""
    return add(
        (result, first * second)
        for term, first in terms.items()
        for result, second in total_derivative(term, (dim,), coordinates).items()
    )


@cache
def partial_derivative(term: Term, variable: Variable, direction: complex) -> Sum:
    """The rate of change as one variable moves in a direction of the complex plane."""
    return _differentiate(term, lambda other: {Term(): direction} if other == variable else {})


def derivative_by(terms: Sum, variable: Variable) -> Sum:
    """The partial derivative of a sum of terms by one real variable."""
    return add(
        (result, first * second)
        for term, first in terms.items()
        for result, second in partial_derivative(term, variable, 1).items()
    )


def _differentiate(term: Term, of_variable: Callable[[Variable], Sum]) -> Sum:
    return add(
        (Term.from_powers((*term.powers, (factor, -1), *inner.powers)), exponent * coefficient)
        for factor, exponent in term.powers
        for inner, coefficient in _chain(factor, of_variable).items()
    )


def _chain(factor: Factor, of_variable: Callable[[Variable], Sum]) -> Sum:
    if isinstance(factor, Variable):
        return of_variable(factor)
    argument = factor.argument
    inner = add(
        (result, first * second)
        for term, first in argument.items()
        for result, second in _differentiate(term, of_variable).items()
    )

    def of_argument(name: str, exponent: int = 1, multiple: float = 1) -> Sum:
        return {Term.from_powers([(Function(name, factor.parts), exponent)]): multiple}

    if factor.name == "conj":
        return _conjugate(inner)
    if factor.name == "abs":
        halves = (multiply(_conjugate(argument), inner), multiply(argument, _conjugate(inner)))
        return multiply(of_argument("abs", -1, 0.5), add(p for h in halves for p in h.items()))
    if factor.name == "log":
        return multiply(power(argument, -1), inner)
    outer: dict[str, Sum] = {
        "": {Term(): 1},
        "sin": of_argument("cos"),
        "cos": of_argument("sin", 1, -1),
        "tan": of_argument("cos", -2),
        "sinh": of_argument("cosh"),
        "cosh": of_argument("sinh"),
        "tanh": of_argument("cosh", -2),
        "exp": of_argument("exp"),
        "sqrt": of_argument("sqrt", -1, 0.5),
    }
    return multiply(outer[factor.name], inner)


def _conjugate(terms: Sum) -> Sum:
    return {
        Term.of(Function.of("conj", {term: 1})) if term.powers else term: c.conjugate()
        for term, c in terms.items()
    }
