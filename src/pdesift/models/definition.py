"""What a model's file imports: `Model`, `Axis` and `Varying`.

A model is a known equation with a start and a grid. Its table of terms drives the simulation, and
is also the truth for scoring.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from pdesift.core.errors import InputError
from pdesift.core.parsing import parse_term
from pdesift.core.plugins import load, settings_of
from pdesift.core.result import Equation


class Axis(NamedTuple):
    """Evenly spaced points. Time includes `stop`; space is periodic and leaves it out."""

    start: float
    stop: float
    points: int


class Varying(NamedTuple):
    """A coefficient that is a function of one coordinate."""

    along: str
    values: Callable[[np.ndarray], np.ndarray]


# Left-hand side -> term -> coefficient: {"u_t": {"u*u_x": -1, "u_xx": 0.1}}.
Table = Mapping[str, Mapping[str, complex | Varying]]


@dataclass(frozen=True)
class Model:
    title: str
    equations: Table
    # Time, named `t`, then one to three space axes in alphabetical order.
    grid: Mapping[str, Axis]
    # `start(x, ...)` takes broadcastable space coordinates. It gives the one field's array, or
    # arrays by name; `u_t` is the starting rate of a second-order equation, zero if left out.
    start: Callable[..., Any] | None = None
    # Given fields, each a function of `(t, x, ...)`.
    inputs: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    # `solver(model)` replaces the spectral simulation. It gives arrays by name on
    # `model.coordinates()`; those without an equation become inputs.
    solver: Callable[..., Mapping[str, np.ndarray]] | None = None
    # Values for the keyword-only arguments of `start`, or of `solver`.
    parameters: Mapping[str, Any] = field(default_factory=dict)
    integrator: str = "etdrk4"
    # The longest time step that `etdrk4` may take.
    step: float = 0.01
    # The share of the times, from the first, that is simulated but left out of the data.
    warm_up: float = 0.0
    # Names in the equations that only `solver` supplies, such as a velocity.
    solver_inputs: Sequence[str] = ()

    @property
    def fields(self) -> list[str]:
        return [lhs.rpartition("_")[0] for lhs in self.equations]

    @property
    def names(self) -> list[str]:
        return [*self.fields, *self.inputs, *self.solver_inputs]

    def coordinates(self) -> dict[str, np.ndarray]:
        """Every axis's points, the warm-up included."""
        return {dim: np.linspace(*axis, endpoint=dim == "t") for dim, axis in self.grid.items()}

    def recorded_coordinates(self) -> dict[str, np.ndarray]:
        """The points of the data: without the warm-up."""
        axes = self.coordinates()
        return axes | {"t": axes["t"][int(self.warm_up * len(axes["t"])) :]}

    def truth(self, coordinates: Mapping[str, np.ndarray] | None = None) -> list[Equation]:
        """The equations, with varying coefficients taken at `coordinates` (default: the grid)."""
        points = self.recorded_coordinates() | dict(coordinates or {})
        return table_equations(self.equations, self.names, list(self.grid), points)

    def changed(
        self,
        *,
        points: Mapping[str, int] | None = None,
        spans: Mapping[str, Sequence[float]] | None = None,
        coefficients: Mapping[str, Mapping[str, complex]] | None = None,
        parameters: Mapping[str, Any] | None = None,
        **attributes: Any,
    ) -> "Model":
        """A copy with other grid sizes or spans (by axis), coefficients or attributes."""
        points, spans, coefficients = points or {}, spans or {}, coefficients or {}
        _refuse_unknown("axis", [*points, *spans], self.grid)
        _refuse_unknown("equation", coefficients, self.equations)
        _refuse_unknown("setting", attributes, ("integrator", "step", "warm_up", "start"))
        for lhs, terms in coefficients.items():
            _refuse_unknown("term", terms, self.equations[lhs])
        grid = {}
        for dim, axis in self.grid.items():
            start, stop = spans.get(dim, axis[:2])
            grid[dim] = Axis(start, stop, points.get(dim, axis.points))
            if grid[dim].points < 2 or not start < stop:
                raise InputError(f"The axis {dim} needs two or more points and a rising span.")
        model = replace(
            self,
            grid=grid,
            equations={
                lhs: {**t, **coefficients.get(lhs, {})} for lhs, t in self.equations.items()
            },
            parameters={**self.parameters, **(parameters or {})},
            **attributes,
        )
        if not (model.step > 0 and 0 <= model.warm_up < 1):
            raise InputError("`step` must be positive, and `warm_up` from 0 to below 1.")
        if len(model.recorded_coordinates()["t"]) < 2:
            raise InputError("The data needs two or more times: shorten the `warm_up`.")
        if model.parameters and (source := model.solver or model.start):
            settings_of(source, model.parameters)
        return model


def load_model(name: str, **overrides: Any) -> Model:
    """The model of `models/<name>.py`, with the overrides of `Model.changed`."""
    model: Model = load(["pdesift.models"], name, "MODEL")
    return model.changed(**overrides)


def table_equations(
    table: Table,
    names: Sequence[str],
    dims: Sequence[str],
    coordinates: Mapping[str, np.ndarray],
) -> list[Equation]:
    """Convert a table to equations. Where one coefficient varies, all become arrays."""
    equations = []
    for text, terms in table.items():
        (lhs,) = parse_term(text, names, dims).variables
        axes = {c.along for c in terms.values() if isinstance(c, Varying)}
        if len(axes) > 1:
            raise InputError(f"The coefficients of {text} must all vary along one axis.")
        equation = Equation(lhs, varies_along=next(iter(axes), None))
        if equation.varies_along:
            equation.coordinate = coordinates[str(equation.varies_along)]
        for term, c in terms.items():
            value: Any = c
            if (points := equation.grid.get(str(equation.varies_along))) is not None:
                value = c.values(points) if isinstance(c, Varying) else np.full(len(points), c)
            # A coefficient that was overridden with zero takes its term out of the truth.
            if np.any(value):
                equation.coefficients[parse_term(term, names, dims)] = value
        equations.append(equation)
    return equations


def _refuse_unknown(kind: str, given: Any, known: Any) -> None:
    for name in given:
        if name not in known:
            raise InputError(f"The model has no {kind} {name!r}: choose from {', '.join(known)}.")
