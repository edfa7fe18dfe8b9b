"""Expressions in spline fields: their values, their moments, and the moments' Jacobian."""

from collections.abc import Mapping

import numpy as np

from pdesift.core.calculus import derivative_by
from pdesift.core.errors import InputError
from pdesift.core.terms import Sum, Variable, evaluate_sum, variables_of
from pdesift.numerics.arrays import along, cells_inside
from pdesift.sift.joint_fit.problem import Problem

Parameters = Mapping[Variable, float]


class Fields:
    """A vector's fields at the quadrature nodes."""

    def __init__(self, problem: Problem, vector: np.ndarray, parameters: Parameters) -> None:
        self.mesh, self.samples = problem.mesh, problem.samples
        self.coefficients = problem.mesh.unflatten(vector)
        self.known: dict[Variable, np.ndarray | float] = dict(parameters)

    def orders(self, variable: Variable) -> tuple[int, ...]:
        return tuple(variable.derivative.count(dim) for dim in self.samples.dims)

    def variable(self, variable: Variable) -> np.ndarray | float:
        if variable not in self.known:
            if variable.name in self.samples.fields:
                own = self.coefficients[self.samples.fields.index(variable.name)]
                self.known[variable] = self.mesh.at_nodes(own, self.orders(variable))
            elif variable.name in self.samples.scalars:
                self.known[variable] = self.samples.scalars[variable.name]
            else:
                axis = self.samples.dims.index(variable.name)
                self.known[variable] = along(self.mesh.axes[axis].nodes, axis, len(self.mesh.axes))
        return self.known[variable]

    def inside(self, variable: Variable, count: int) -> np.ndarray:
        shape = self.mesh.node_shape
        return np.broadcast_to(self.variable(variable), shape)[cells_inside(shape, count)]

    def evaluate(self, terms: Sum) -> np.ndarray:
        """A spline may dip below zero where the field does not; a logarithm counts as 0 there."""
        values = np.asarray(evaluate_sum(terms, self.variable))
        if np.iscomplexobj(values):
            raise InputError("The joint fit takes real terms only: leave out the imaginary unit.")
        if np.isnan(values).any() and len(terms) > 1:
            return np.asarray(sum(self.evaluate({term: c}) for term, c in terms.items()))
        return np.where(np.isnan(values), 0, values)

    def moments(self, terms: Sum) -> np.ndarray:
        return self.mesh.moments(self.evaluate(terms))

    def jacobian(self, terms: Sum) -> np.ndarray:
        """Of the moments, by the coefficients: (outer test, inner test, entry from its start)."""
        variables = sorted(variables_of(terms), key=str)
        blocks = {}
        for index, name in enumerate(self.samples.fields):
            own = [v for v in variables if v.name == name]
            if factors := {self.orders(v): self.evaluate(derivative_by(terms, v)) for v in own}:
                blocks[index] = self.mesh.operator(factors)
        some = next(iter(blocks.values()))
        if self.mesh.fields > 1:
            nothing = np.zeros_like(some)
            some = np.stack([blocks.get(i, nothing) for i in range(self.mesh.fields)], axis=3)
        return some.reshape(*some.shape[:2], -1)
