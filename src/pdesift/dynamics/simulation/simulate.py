"""Simulate a model, or any equations from a model's start."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.core.parsing import parse_term
from pdesift.core.plugins import load
from pdesift.core.result import Equation
from pdesift.core.storage import record
from pdesift.dynamics.spectral import Spectral
from pdesift.dynamics.system import FirstOrderSystem, TermTable, compile_equations, term_table
from pdesift.models.definition import Model, load_model


def simulate(name: str | Model, **overrides: Any) -> xr.Dataset:
    """Simulate the model in `models/<name>.py`. `Model.changed` lists the overrides."""
    model = load_model(name, **overrides) if isinstance(name, str) else name.changed(**overrides)
    if model.solver:
        run = _as_run(model, model.solver(model, **model.parameters))
    else:
        parse = partial(parse_term, fields=model.names, dims=list(model.grid))
        equations = {
            equation.lhs: {parse(term): c for term, c in terms.items()}
            for equation, terms in zip(model.truth(), model.equations.values(), strict=True)
        }
        run = _integrate(model, equations)
        if any(run[field].isnull().any() for field in model.fields):
            raise InputError(f"{model.title} diverged: take a shorter `step`, or more points in x.")
    settings = {
        "model": name if isinstance(name, str) else model.title,
        "grid": model.grid,
        "parameters": model.parameters,
        **({} if model.solver else {"integrator": model.integrator, "step": model.step}),
        "warm_up": model.warm_up,
        **(
            {"coefficients": repr(overrides["coefficients"])} if "coefficients" in overrides else {}
        ),
    }
    return record(run, "settings", simulate=settings)


def simulate_equations(model: Model, equations: Sequence[Equation]) -> xr.Dataset:
    """Simulate other equations, such as found ones, from the model's start and on its grid.

    They may well be ill-posed: the run is NaN from the time at which it diverges.
    """
    return _integrate(model.changed(integrator="etdrk4"), term_table(equations))


def _integrate(model: Model, table: TermTable) -> xr.Dataset:
    integrate = load(["pdesift.dynamics.simulation"], model.integrator, "integrate")
    times, *axes = model.coordinates().values()
    periods = {dim: axis.stop - axis.start for dim, axis in list(model.grid.items())[1:]}
    system = compile_equations(table, dict(zip(periods, np.ix_(*axes), strict=True)))
    ode = Spectral(system, periods, _start(model, system), times, model.inputs)
    with np.errstate(over="ignore", invalid="ignore"):
        states = integrate(ode, model.step)
    return _as_run(model, {name: states[:, row] for name, row in system.field_rows.items()})


def _start(model: Model, system: FirstOrderSystem) -> np.ndarray:
    """Return the first state, as (state variable, space...). A rate that is left out is zero."""
    if model.start is None:
        raise InputError(f"{model.title} has no start for the spectral solver.")
    start = model.start(*system.positions.values(), **model.parameters)
    start = start if isinstance(start, Mapping) else {model.fields[0]: start}
    rows = [start.get(str(v), 0.0) if v.derivative else start[v.name] for v in system.state]
    shape = [points.size for points in system.positions.values()]
    return np.array([np.broadcast_to(row, shape) for row in rows])


def _as_run(model: Model, arrays: Mapping[str, np.ndarray]) -> xr.Dataset:
    coordinates = model.coordinates()
    shape = tuple(map(len, coordinates.values()))
    mesh = np.ix_(*coordinates.values())
    given = {name: np.zeros(shape) + values(*mesh) for name, values in model.inputs.items()}
    variables = {
        name: (list(coordinates), values, {"role": "field" if name in model.fields else "input"})
        for name, values in {**arrays, **given}.items()
    }
    first = model.recorded_coordinates()["t"][0]
    return xr.Dataset(variables, coordinates).sel(t=slice(first, None))
