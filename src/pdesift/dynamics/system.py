"""Compile equations to a system of first order in time, for any discretisation of space.

    u_tt = f(u, u_t, u_x, ...)    becomes    d/dt (u, u_t) = (u_t, f)

A discretisation supplies the space derivatives, and the system evaluates the rates from them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from pdesift.core.result import Coefficient, Equation
from pdesift.core.terms import Term, Variable
from pdesift.dynamics.coefficients import OfField, Tabulated, collapsed
from pdesift.models.definition import Varying

# Each left-hand side's terms, with their coefficients.
TermTable = Mapping[Variable, Mapping[Term, complex | Varying | Tabulated]]
# Each coefficient is a number, an array over the positions, a function of time or an `OfField`.
RightHandSide = Mapping[Term, Any]


class SpaceDerivative(NamedTuple):
    """A variable as a space derivative of a field or of its rate: `u_txx` is `u_t` along x, x."""

    of: Variable
    along: tuple[str, ...]


@dataclass(frozen=True)
class FirstOrderSystem:
    """The rate of `state[i]` is the sum of the terms in `right_sides[i]`."""

    # Each field, followed by those of its time derivatives that are below its equation's order.
    state: Sequence[Variable]
    right_sides: Sequence[RightHandSide]
    time: str
    # By space axis, the coordinates of the points at which the rates are evaluated.
    positions: Mapping[str, np.ndarray]

    @cached_property
    def derivatives(self) -> dict[Variable, SpaceDerivative]:
        """The variables that `rates` needs: all in the terms, except for the coordinates."""
        variables = {v for terms in self.right_sides for term in terms for v in term.variables}
        variables |= {c.field for c in self._coefficients if isinstance(c, OfField)}
        found = {}
        for variable in sorted(variables - {Variable(self.time), *self._coordinates}, key=str):
            in_time = (self.time,) * variable.derivative.count(self.time)
            in_space = tuple(dim for dim in variable.derivative if dim != self.time)
            found[variable] = SpaceDerivative(Variable(variable.name, in_time), in_space)
        return found

    @property
    def field_rows(self) -> dict[str, int]:
        """The place of each field in the state."""
        return {v.name: row for row, v in enumerate(self.state) if not v.derivative}

    @property
    def is_explicit(self) -> bool:
        """Whether no right-hand side holds a time derivative that is itself to be solved for."""
        sources = (derivative.of for derivative in self.derivatives.values())
        return all(v in self.state or v.name not in self.field_rows for v in sources)

    def has_complex_coefficients(self, times: np.ndarray) -> bool:
        coefficients = (c.values if isinstance(c, OfField) else c for c in self._coefficients)
        return any(np.iscomplexobj(c(times) if callable(c) else c) for c in coefficients)

    def rates(self, time: float, values: Mapping[Variable, Any], like: np.ndarray) -> np.ndarray:
        """Return the state's rates, given the `values` of `derivatives` at the positions.

        The result has the shape and dtype of `like`, whose first axis runs over the state.
        """
        lookup = {**self._coordinates, self._time: time, **values}.__getitem__
        rates = np.zeros_like(like)
        for rate, terms in zip(rates, self.right_sides, strict=True):
            for term, c in terms.items():
                c = c.values(lookup(c.field)) if isinstance(c, OfField) else c
                rate += (c(time) if callable(c) else c) * term.evaluate(lookup)
        return rates

    @property
    def _coefficients(self) -> list[Any]:
        return [c for terms in self.right_sides for c in terms.values()]

    @cached_property
    def _coordinates(self) -> dict[Variable, np.ndarray]:
        return {Variable(dim): points for dim, points in self.positions.items()}

    @cached_property
    def _time(self) -> Variable:
        return Variable(self.time)


def compile_equations(table: TermTable, positions: Mapping[str, np.ndarray]) -> FirstOrderSystem:
    """Reduce the equations to first order, and sample their coefficients at the positions."""
    time = next(iter(table)).derivative[0]

    def sampled(c: complex | Varying | Tabulated) -> Any:
        if isinstance(c, Tabulated):
            return c.at(time, positions)
        if not isinstance(c, Varying):
            return c
        return c.values if c.along == time else c.values(positions[c.along])

    state: list[Variable] = []
    right_sides: list[RightHandSide] = []
    for lhs, terms in table.items():
        lower = [Variable(lhs.name, (time,) * order) for order in range(len(lhs.derivative))]
        state += lower
        right_sides += [{Term.of(variable): 1.0} for variable in lower[1:]]
        right_sides.append({term: sampled(c) for term, c in terms.items()})
    return FirstOrderSystem(state, right_sides, time, positions)


def needed_variables(equations: Sequence[Equation]) -> set[Variable]:
    """Return the variables of the terms and coefficients, and the fields of the left-hand sides."""
    terms = (term for equation in equations for term in equation.coefficients)
    own = {Variable(name) for e in equations for name in (e.lhs.name, *e.grid)}
    return own.union(*(term.variables for term in terms))


def term_table(equations: Sequence[Equation]) -> TermTable:
    """Return found equations as a table, in which each varying coefficient has its points."""

    def entry(equation: Equation, value: Coefficient) -> complex | Tabulated:
        value = collapsed(value)
        return Tabulated(equation.grid, value) if isinstance(value, np.ndarray) else value

    return {e.lhs: {t: entry(e, c) for t, c in e.coefficients.items()} for e in equations}
