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
from pdesift.core.terms import Variable
from pdesift.dynamics.simulation.spectral import RightHandSide, System
from pdesift.models.definition import Model, Varying, load_model


def simulate(name: str | Model, **overrides: Any) -> xr.Dataset:
    """A run of the model in `models/<name>.py`. `Model.changed` lists the overrides."""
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
    """Other equations, such as found ones, from the model's start and on its grid.

    They may well be ill-posed: the run is NaN from the time at which it diverges.
    """
    tables: dict[Variable, RightHandSide] = {}
    for equation in equations:
        along, points = equation.varies_along, equation.coordinate
        tables[equation.lhs] = {
            term: Varying(along, partial(np.interp, xp=points, fp=c))  # type: ignore[arg-type]
            if along
            else np.asarray(c).item()
            for term, c in equation.coefficients.items()
        }
    return _integrate(model.changed(integrator="etdrk4"), tables)


def _integrate(model: Model, equations: Mapping[Variable, RightHandSide]) -> xr.Dataset:
    integrate = load(["pdesift.dynamics.simulation"], model.integrator, "integrate")
    system = System(model, equations)
    with np.errstate(over="ignore", invalid="ignore"):
        return _as_run(model, system.fields(integrate(system, model.step)))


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
