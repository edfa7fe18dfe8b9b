"""Equations as a system of ordinary differential equations: the method of lines.

The state is real, with a row per *component* and a column per free cell. Components are each
field, then its rate if its equation is of second order, then the imaginary parts of all these.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.interpolate import BSpline, make_interp_spline

from pdesift.core.result import Coefficient, Equation
from pdesift.core.terms import Variable
from pdesift.dynamics.prediction.grid import Grid
from pdesift.dynamics.prediction.window import Window, needed_variables

Values = dict[Variable, Any]


class Slope(NamedTuple):
    """How the rate of component `row` depends on a space derivative of component `column`."""

    row: int
    column: int
    along: tuple[str, ...]
    values: np.ndarray


class Dynamics:
    def __init__(self, equations: Sequence[Equation], window: Window, grid: Grid) -> None:
        self.equations, self.grid = equations, grid
        self.time, self.times = next(iter(window.axes.items()))
        degree = min(5, len(self.times) - 1)
        self._data = {
            name: make_interp_spline(self.times, values.reshape(len(values), -1), k=degree)
            for name, values in window.values.items()
        }
        # A level is a field's name and a number of time derivatives.
        self.levels = [(e.lhs.name, n) for e in equations for n in range(len(e.lhs.derivative))]
        self.variables = {v: self._split(v) for v in sorted(needed_variables(equations), key=str)}
        numbers = [
            *window.values.values(),
            *(c for e in equations for c in e.coefficients.values()),
        ]
        self.parts = (1, 1j) if any(map(np.iscomplexobj, numbers)) else (1,)
        self.components = len(self.parts) * len(self.levels)
        self._weights = [
            {term: self._weight(e, value) for term, value in e.coefficients.items()}
            for e in equations
        ]
        self._fixed = np.setdiff1d(np.arange(window.domain.size), grid.free)
        self._boundary = {
            name: BSpline(spline.t, spline.c[:, self._fixed], degree)
            for name, spline in self._data.items()
        }
        self._cells = window.domain.size

    @property
    def is_explicit(self) -> bool:
        """False if a right-hand side holds a time derivative that is itself to be solved for."""
        unknown = {name for name, _ in self.levels}
        levels = (level for level, _ in self.variables.values())
        return all(level in self.levels or level[0] not in unknown for level in levels)

    def observed(self, time: float) -> np.ndarray:
        """The state that the data is in."""
        rows = [self._data[name](time, n)[self.grid.free] for name, n in self.levels]
        return self._packed(np.array(rows))

    def fields(self, state: np.ndarray) -> np.ndarray:
        """A row for each equation's field."""
        return self._unpacked(state)[[n == 0 for _, n in self.levels]]

    def rate(self, time: float, state: np.ndarray) -> np.ndarray:
        levels = self._unpacked(state)
        whole = self._with_boundary(time, levels)
        rates = self._rates(time, levels, self._values(time, whole))
        for row, damping in self._damping.items():
            rates[row] -= damping @ whole[self.levels[row]]
        return self._packed(rates)

    def jacobian(self, time: float, state: np.ndarray) -> sparse.csc_array:
        size = len(self.grid.free)
        blocks = [
            [sparse.csr_array((size, size))] * self.components for _ in range(self.components)
        ]
        for row, column, along, values in self.slopes(time, state):
            change = sparse.diags_array(values) @ self.grid.derivative(along)[:, self.grid.free]
            blocks[row][column] = blocks[row][column] + change
        for row in range(self.components):
            if (damping := self._damping.get(row % len(self.levels))) is not None:
                blocks[row][row] = blocks[row][row] - damping[:, self.grid.free]
        return sparse.block_array(blocks, format="csc")

    def slopes(self, time: float, state: np.ndarray) -> list[Slope]:
        """The linearisation, by central differences in each variable; `abs` has no other."""
        levels = self._unpacked(state)
        values = self._values(time, self._with_boundary(time, levels))
        ones, count = np.ones(len(self.grid.free)), len(self.levels)
        slopes = [
            Slope(row, row + 1, (), ones)
            for row in range(self.components)
            if (self.levels[row % count][0], self.levels[row % count][1] + 1) in self.levels
        ]
        for variable, (level, along) in self.variables.items():
            if level not in self.levels:
                continue
            value = values[variable]
            nudge = 1e-4 * (np.abs(value - value.mean()).max() or np.abs(value).max() or 1)
            for index, part in enumerate(self.parts):
                above, below = (
                    self._rates(time, levels, values | {variable: value + sign * part * nudge})
                    for sign in (1, -1)
                )
                rows = self._packed((above - below) / (2 * nudge)).reshape(self.components, -1)
                column = index * count + self.levels.index(level)
                slopes += [
                    Slope(row, column, along, np.nan_to_num(slope, posinf=0, neginf=0))
                    for row, slope in enumerate(rows)
                    if slope.any()
                ]
        return slopes

    def residuals(self, time: float) -> np.ndarray:
        """Each equation's left-hand side minus its right-hand side, both from the data."""
        left = [self._data[e.lhs.name](time, len(e.lhs.derivative)) for e in self.equations]
        values = self._values(time, {})
        right = [self._sum(weights, time, values) for weights in self._weights]
        return np.array([a[self.grid.free] - b for a, b in zip(left, right, strict=True)])

    @cached_property
    def samples(self) -> list[list[Slope]]:
        """The linearisation about the data, at a few times across the window."""
        return [self.slopes(t, self.observed(t)) for t in np.quantile(self.times, [0, 0.3, 0.6, 1])]

    @cached_property
    def _damping(self) -> dict[int, sparse.csr_array]:
        """By level, what upwinding adds: without it, fronts and outflow shed sawtooth waves."""
        damping = {}
        for row, (name, _) in enumerate(self.levels):
            if (name, 1) in self.levels:
                continue
            own = [s for slopes in self.samples for s in slopes if s.row == row]
            terms = [
                self.grid.roughness(dim) * max(speeds) / step
                for dim, step in self.grid.steps.items()
                if (speeds := [abs(s.values).max() for s in own if s[1:3] == (row, (dim,))])
            ]
            if terms:
                damping[row] = sum(terms[1:], terms[0])
        return damping

    def _split(self, variable: Variable) -> tuple[tuple[str, int], tuple[str, ...]]:
        along = tuple(dim for dim in variable.derivative if dim != self.time)
        return (variable.name, len(variable.derivative) - len(along)), along

    def _weight(self, equation: Equation, value: Coefficient) -> Callable[[float], Any]:
        if np.ndim(value):
            known = np.isfinite(value)
            points, values = np.asarray(equation.coordinate)[known], np.asarray(value)[known]
            curve = make_interp_spline(points, values, k=min(3, len(points) - 1))
            if equation.varies_along == self.time:
                return curve
            value = curve(self.grid.positions[str(equation.varies_along)])
        return lambda _: value

    def _with_boundary(self, time: float, levels: np.ndarray) -> dict[tuple[str, int], np.ndarray]:
        whole = np.empty((len(levels), self._cells), levels.dtype)
        for row, values, (name, n) in zip(whole, levels, self.levels, strict=True):
            row[self.grid.free] = values
            row[self._fixed] = self._boundary[name](time, n)
        return dict(zip(self.levels, whole, strict=True))

    def _values(self, time: float, whole: dict[tuple[str, int], np.ndarray]) -> Values:
        """Each variable at the free cells. A level that `whole` lacks comes from the data."""
        values: Values = {Variable(dim): at for dim, at in self.grid.positions.items()}
        values[Variable(self.time)] = time
        for variable, (level, along) in self.variables.items():
            if variable not in values:
                source = whole[level] if level in whole else self._data[level[0]](time, level[1])
                values[variable] = self.grid.derivative(along) @ source
        return values

    def _rates(self, time: float, levels: np.ndarray, values: Values) -> np.ndarray:
        # A field's rate is the next level, except in the rows that the equations fill.
        rates, row = np.roll(levels, -1, axis=0), -1
        for equation, weights in zip(self.equations, self._weights, strict=True):
            row += len(equation.lhs.derivative)
            rates[row] = self._sum(weights, time, values)
        return rates

    @staticmethod
    def _sum(weights: dict[Any, Callable[[float], Any]], time: float, values: Values) -> Any:
        return sum(w(time) * term.evaluate(values.__getitem__) for term, w in weights.items())

    def _packed(self, levels: np.ndarray) -> np.ndarray:
        return np.concatenate([levels.real, levels.imag][: len(self.parts)]).ravel()

    def _unpacked(self, state: np.ndarray) -> np.ndarray:
        parts = state.reshape(len(self.parts), len(self.levels), -1)
        return parts[0] if len(parts) == 1 else parts[0] + 1j * parts[1]
