"""A result as SymPy equations, built from objects: no name is ever parsed as code."""

import numpy as np
import sympy

from pdesift.core.result import Result
from pdesift.core.terms import Factor, Sum, Term, Variable

_SYMPY_NAMES = {"abs": "Abs", "conj": "conjugate"}


def as_sympy(result: Result) -> list[sympy.Eq]:
    """Fields are functions of all the axes. Varying coefficients are functions `c_1`, `c_2`..."""
    axes = {dim: sympy.Symbol(dim) for dim in result.dims}

    def of_factor(factor: Factor) -> sympy.Expr:
        if not isinstance(factor, Variable):
            if power := factor.as_power():
                return of_sum(power[0]) ** power[1]
            inner = of_sum(factor.argument)
            name = _SYMPY_NAMES.get(factor.name, factor.name)
            return getattr(sympy, name)(inner) if name else inner
        if factor.name in axes:
            return axes[factor.name]
        field = sympy.Function(factor.name)(*axes.values())
        return field.diff(*(axes[dim] for dim in factor.derivative)) if factor.derivative else field

    def of_term(term: Term) -> sympy.Expr:
        return sympy.Mul(*(of_factor(factor) ** power for factor, power in term.powers))

    def of_sum(terms: Sum) -> sympy.Expr:
        numbers = (int(c.real) if c == int(c.real) else c for c in terms.values())
        return sympy.Add(*(c * of_term(term) for c, term in zip(numbers, terms, strict=True)))

    equations = []
    for equation in result.equations:
        summands = []
        for index, (term, value) in enumerate(equation.coefficients.items(), 1):
            if np.ndim(value):
                # Each equation's functions are its own.
                suffix = f"_{equation.lhs.name}" if len(result.equations) > 1 else ""
                weight = sympy.Function(f"c_{index}{suffix}")(axes[str(equation.varies_along)])
            else:
                weight = sympy.sympify(np.asarray(value).item(), strict=True)
            summands.append(weight * of_term(term))
        equations.append(sympy.Eq(of_factor(equation.lhs), sympy.Add(*summands), evaluate=False))
    return equations
