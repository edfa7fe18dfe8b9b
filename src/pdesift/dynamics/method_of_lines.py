"""The method of lines: finite differences in space leave one ODE per cell and state variable.

    dy/dt = f(t, y, D y) - damping y,

where the matrices D come from a `Grid`. SciPy's stiff solvers need a real y, so it has one row per
*component* and one column per free cell, flattened. The components are the real parts of the state
variables, followed by their imaginary parts if the system is complex.

The boundary condition lies in the two collaborators: the grid says which cells are free and how
the stencils treat the edges, and `KnownValues` gives the values in all other cells.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np
from scipy import sparse

from pdesift.core.terms import Variable
from pdesift.dynamics.grid import Grid
from pdesift.dynamics.system import FirstOrderSystem


class KnownValues(Protocol):
    """Values that are not solved for. A `variable` is a field or one of its time derivatives."""

    times: np.ndarray
    is_complex: bool

    def everywhere(self, variable: Variable, time: float) -> np.ndarray:
        """Return a given input in all cells, or the reference value of a state variable."""
        ...

    def on_boundary(self, variable: Variable, time: float) -> np.ndarray:
        """Return a state variable in the grid's fixed cells."""
        ...


class Sensitivity(NamedTuple):
    """The derivative of component `row`'s rate by a space derivative of component `column`."""

    row: int
    column: int
    along: tuple[str, ...]
    values: np.ndarray


class MethodOfLines:
    """A system on a grid. The system must have been compiled for the grid's `positions`."""

    def __init__(self, system: FirstOrderSystem, grid: Grid, known: KnownValues) -> None:
        self.system, self.grid, self.known, self.times = system, grid, known, known.times
        self.is_complex = known.is_complex or system.has_complex_coefficients(known.times)
        self._parts = (1, 1j) if self.is_complex else (1,)
        self.components = len(self._parts) * len(system.state)

    def reference(self, time: float) -> np.ndarray:
        """Return y for the known values: the start of a forecast, and the point to linearise at."""
        rows = [self.known.everywhere(v, time)[self.grid.free] for v in self.system.state]
        return self._pack(np.array(rows))

    def fields(self, y: np.ndarray) -> np.ndarray:
        """Return the fields in the free cells, as (field, cell)."""
        return self._unpack(y)[list(self.system.field_rows.values())]

    def whole_fields(self, time: float, fields: np.ndarray) -> np.ndarray:
        """Return `fields` with the fixed cells put in, as (field, cell)."""
        variables = [Variable(name) for name in self.system.field_rows]
        return np.array(list(self._with_boundary(time, fields, variables).values()))

    def rate(self, time: float, y: np.ndarray) -> np.ndarray:
        state = self._unpack(y)
        whole = self._with_boundary(time, state)
        rates = self.system.rates(time, self._differentiate(time, whole), state)
        for row, damping in self._damping.items():
            rates[row] -= damping @ whole[self.system.state[row]]
        return self._pack(rates)

    def undamped_reference_rates(self, time: float) -> np.ndarray:
        """Return the right-hand sides for the known values, as (state variable, free cell)."""
        like = self._unpack(self.reference(time))
        return self.system.rates(time, self._differentiate(time, {}), like)

    def jacobian(self, time: float, y: np.ndarray) -> sparse.csc_array:
        size = len(self.grid.free)
        blocks = [
            [sparse.csr_array((size, size))] * self.components for _ in range(self.components)
        ]
        for row, column, along, values in self.linearise(time, y):
            change = sparse.diags_array(values) @ self.grid.derivative(along)[:, self.grid.free]
            blocks[row][column] = blocks[row][column] + change
        for row in range(self.components):
            if (damping := self._damping.get(row % len(self.system.state))) is not None:
                blocks[row][row] = blocks[row][row] - damping[:, self.grid.free]
        return sparse.block_array(blocks, format="csc")

    def linearise(self, time: float, y: np.ndarray) -> list[Sensitivity]:
        """Differentiate the rates by central differences, which also works for terms with `abs`."""
        system, state = self.system, self._unpack(y)
        values = self._differentiate(time, self._with_boundary(time, state))
        found = []
        for variable, (source, along) in system.derivatives.items():
            if source not in system.state:
                continue
            value = values[variable]
            step = 1e-4 * (np.abs(value - value.mean()).max() or np.abs(value).max() or 1)
            for index, part in enumerate(self._parts):
                above, below = (
                    system.rates(time, values | {variable: value + sign * part * step}, state)
                    for sign in (1, -1)
                )
                rows = self._pack((above - below) / (2 * step)).reshape(self.components, -1)
                column = index * len(state) + system.state.index(source)
                found += [
                    Sensitivity(row, column, along, np.nan_to_num(slope, posinf=0, neginf=0))
                    for row, slope in enumerate(rows)
                    if slope.any()
                ]
        return found

    @cached_property
    def linearisations(self) -> list[list[Sensitivity]]:
        """The linearisation about the reference values, at a few of the times."""
        times = np.quantile(self.times, [0, 0.3, 0.6, 1])
        return [self.linearise(time, self.reference(time)) for time in times]

    @cached_property
    def _damping(self) -> dict[int, sparse.csr_array]:
        """The dissipation of an upwind scheme, by state variable.

        Without it, fronts and outflow boundaries shed sawtooth waves. Equations of second order in
        time get none.
        """
        damping = {}
        for row, variable in enumerate(self.system.state):
            if Variable(variable.name, (self.system.time,)) in self.system.state:
                continue
            own = [s for each in self.linearisations for s in each if s.row == s.column == row]
            terms = [
                self.grid.roughness(dim) * max(speeds) / step
                for dim, step in self.grid.steps.items()
                if (speeds := [abs(s.values).max() for s in own if s.along == (dim,)])
            ]
            if terms:
                damping[row] = sum(terms[1:], terms[0])
        return damping

    def _with_boundary(
        self, time: float, state: np.ndarray, variables: Sequence[Variable] = ()
    ) -> dict[Variable, np.ndarray]:
        """Return each of the variables, by default those of the state, in all cells."""
        variables = variables or self.system.state
        whole = np.empty((len(state), len(self.grid.free) + len(self.grid.fixed)), state.dtype)
        for row, values, variable in zip(whole, state, variables, strict=True):
            row[self.grid.free] = values
            row[self.grid.fixed] = self.known.on_boundary(variable, time)
        return dict(zip(variables, whole, strict=True))

    def _differentiate(
        self, time: float, whole: Mapping[Variable, np.ndarray]
    ) -> dict[Variable, np.ndarray]:
        """Return the system's derivatives in the free cells. What `whole` lacks is known."""
        return {
            variable: self.grid.derivative(along)
            @ (whole[source] if source in whole else self.known.everywhere(source, time))
            for variable, (source, along) in self.system.derivatives.items()
        }

    def _pack(self, state: np.ndarray) -> np.ndarray:
        return np.concatenate([state.real, state.imag][: len(self._parts)]).ravel()

    def _unpack(self, y: np.ndarray) -> np.ndarray:
        parts = y.reshape(len(self._parts), len(self.system.state), -1)
        return parts[0] if len(parts) == 1 else parts[0] + 1j * parts[1]
