"""Carry shocks through a prediction by the artificial viscosity of von Neumann and Richtmyer.

    u_t = ... + C (speed / range of u) dx^2 |u_x| u_xx

It spreads a shock over a few cells, and is of second order in dx where the field is smooth.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pdesift.core.result import ByTerm, Equation
from pdesift.core.terms import Function, Term, Variable
from pdesift.dynamics.coefficients import collapsed
from pdesift.dynamics.method_of_lines import MethodOfLines
from pdesift.dynamics.system import needed_variables

STRENGTH = 3.0
# Shocks need a finer grid: this many points along each axis, by the number of space dimensions.
SHOCK_POINTS = {1: 1000, 2: 128, 3: 48}
VISCOUS = "The equation can form shocks, which an artificial viscosity spreads over a few cells."


def can_form_shocks(equations: Sequence[Equation]) -> bool:
    """Whether nothing diffuses or disperses, and a speed depends on the fields."""
    fields = {equation.lhs.name for equation in equations}
    own = [v for v in needed_variables(equations) if v.name in fields]
    carriers = (
        term.variables.union(map(Variable, equation.grid) if np.ndim(collapsed(c)) else ())
        for equation in equations
        for term, c in equation.coefficients.items()
        if any(v.derivative for v in term.variables.intersection(own))
    )
    first_order = all(len(v.derivative) < 2 for v in [*own, *(e.lhs for e in equations)])
    return first_order and any(len(variables.intersection(own)) > 1 for variables in carriers)


def with_viscosity(equations: Sequence[Equation], ode: MethodOfLines) -> list[Equation]:
    start = ode.whole_fields(ode.times[0], ode.fields(ode.reference(ode.times[0])))
    # A slope has units of its own field, so only a field's effect on itself is a speed.
    speeds = [
        np.abs(s.values).max() for s in ode.linearisations[0] if s.along and s.row == s.column
    ]
    viscous = []
    for equation, values in zip(equations, start, strict=True):
        terms, name = ByTerm(equation.coefficients), equation.lhs.name
        extent = 2 * np.abs(values - values.mean()).max() or np.inf
        for dim, step in ode.grid.steps.items():
            slope = Function.of("abs", {Term.of(Variable(name, (dim,))): 1})
            size = STRENGTH * max(speeds, default=0) / extent * step**2
            terms[Term.of(slope, Variable(name, (dim, dim)))] = size
        viscous.append(replace(equation, coefficients=terms))
    return viscous
