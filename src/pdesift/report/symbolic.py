"""A result as SymPy equations, built from objects: no name is ever parsed as code."""

import numpy as np
import sympy

from pdesift.core.result import Result
from pdesift.core.terms import Factor, Sum, Term, Variable
from pdesift.report.short_form import entries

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
        if factor.name in (*axes, *result.scalars):
            return sympy.Symbol(factor.name)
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
        for entry in entries(equation):
            if np.ndim(entry.coefficient):
                # Each equation's functions are its own.
                suffix = f"_{equation.lhs.name}" if len(result.equations) > 1 else ""
                arguments = (of_factor(Variable(name)) for name in equation.grid)
                weight = sympy.Function(f"c_{entry.number}{suffix}")(*arguments)
            else:
                weight = sympy.sympify(np.asarray(entry.coefficient).item(), strict=True)
            term = of_sum(dict(entry.parts))
            # SymPy would multiply a number into a sum.
            summands.append(sympy.Mul(weight, term, evaluate=not term.is_Add))
        equations.append(sympy.Eq(of_factor(equation.lhs), sympy.Add(*summands), evaluate=False))
    return equations
