"""Arithmetic on sums of terms. Products are always multiplied out, and constants folded."""

from collections.abc import Iterable, Mapping
from functools import reduce

import numpy as np

from pdesift.core.terms import FUNCTIONS, Factor, Function, Sum, Term, Variable

# No product is multiplied out into more terms than this.
MAX_PRODUCT_TERMS = 1000


def add(parts: Iterable[tuple[Term, complex]]) -> Sum:
    total: Sum = {}
    for term, coefficient in parts:
        total[term] = total.get(term, 0) + coefficient
    return {term: coefficient for term, coefficient in total.items() if coefficient}


def constant(value: complex) -> Sum:
    if not np.isfinite(value):
        raise ArithmeticError("a number in it is infinite or undefined")
    return add([(Term(), value)])


def as_constant(terms: Sum) -> complex | None:
    return None if any(term.powers for term in terms) else terms.get(Term(), 0)


def multiply(first: Sum, second: Sum) -> Sum:
    if len(first) * len(second) > MAX_PRODUCT_TERMS:
        raise ArithmeticError(f"multiplied out, it has over {MAX_PRODUCT_TERMS} terms")
    return add((s * t, a * b) for s, a in first.items() for t, b in second.items())


def power(base: Sum, exponent: int) -> Sum:
    """A sum in a denominator stays in brackets."""
    if exponent >= 0:
        return reduce(multiply, [base] * exponent, constant(1))
    if not base:
        raise ZeroDivisionError("it divides by zero")
    if len(base) > 1:
        return {Term.from_powers([(Function.of("", base), exponent)]): 1}
    ((term, coefficient),) = base.items()
    factors = (_factor_power(factor, p * exponent) for factor, p in term.powers)
    return reduce(multiply, factors, constant(coefficient**exponent))


def raised(base: Sum, exponent: Sum) -> Sum:
    """Any power, also one whose exponent is a fraction or holds a parameter."""
    value = as_constant(exponent)
    if value is not None and not value.imag and not value.real % 1:
        return power(base, int(value.real))
    return apply_function("exp", multiply(exponent, apply_function("log", base)))


def apply_function(name: str, argument: Sum) -> Sum:
    if not name:
        return argument
    if (value := as_constant(argument)) is not None:
        with np.errstate(all="ignore"):
            return constant(FUNCTIONS[name](value if value.imag else float(value.real)).item())
    return {Term.of(Function.of(name, argument)): 1}


def substitute(terms: Sum, values: Mapping[Variable, float | Sum]) -> Sum:
    """The sum with numbers or other sums in place of some variables."""

    def of_factor(factor: Factor) -> Sum:
        if isinstance(factor, Function):
            return apply_function(factor.name, substitute(factor.argument, values))
        value = values.get(factor, {Term.of(factor): 1})
        return value if isinstance(value, dict) else constant(value)

    products = (
        reduce(multiply, (power(of_factor(f), p) for f, p in term.powers), constant(coefficient))
        for term, coefficient in terms.items()
    )
    return add(part for product in products for part in product.items())


def _factor_power(factor: Factor, exponent: int) -> Sum:
    if isinstance(factor, Function) and not factor.name:
        return power(factor.argument, exponent)
    return {Term.from_powers([(factor, exponent)]): 1}
