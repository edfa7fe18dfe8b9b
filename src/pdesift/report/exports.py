"""A result as LaTeX or as a dataset for netCDF."""

import json
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import xarray as xr

from pdesift.core.result import Coefficient, Result
from pdesift.report.notation import LATEX
from pdesift.report.summary import ATTEMPT


def as_latex(result: Result) -> str:
    """One equation per line, for any maths environment that takes `\\\\` between lines."""
    lines = []
    for equation in result.equations:
        minor = LATEX.right_side(equation, minor=True)
        remarks = [f"(\\text{{minor terms: }} {minor})"] * (minor != "0")
        remarks += [f"\\text{{({ATTEMPT.lower()})}}"] * (not equation.fits)
        lines.append(" \\quad ".join([LATEX.equation(equation), *remarks]))
    return " \\\\\n".join(lines)


def as_dataset(result: Result, record: Mapping[str, Any]) -> xr.Dataset:
    """Coefficients by equation and term, zero where an equation lacks the term.

    Users' names are values here, never names of variables, for which netCDF has its own rules.
    The attribute `result` holds `record` as JSON.
    """
    equations = result.equations
    along = list(dict.fromkeys(name for equation in equations for name in equation.grid))
    grid = {
        name: np.unique(np.concatenate([e.grid[name] for e in equations if name in e.grid]))
        for name in along
    }
    axes = ["coordinate"] if len(along) == 1 else [f"coordinate_{n + 1}" for n in range(len(along))]

    def numbers(dim: str, keys: Sequence, rows: Sequence[Mapping], absent: float) -> tuple:
        table = np.full((len(rows), len(keys), *map(len, grid.values())), absent, complex)
        for cells, row, equation in zip(table, rows, equations, strict=True):
            for key, value in row.items():
                cells[keys.index(key)] = _on_grid(value, equation.grid, grid)
        return ("lhs", dim, *axes), table if table.imag.any() else table.real

    def texts(dim: str, keys: Sequence, rows: Sequence[Mapping]) -> tuple:
        return ("lhs", dim), np.array([[row.get(key) or "" for key in keys] for row in rows], str)

    terms = list(dict.fromkeys(term for e in equations for term in e.coefficients))
    minor = np.array([[t in e.minor for t in terms] for e in equations], bool)
    dataset = xr.Dataset(
        {
            "coefficient": numbers("term", terms, [e.coefficients for e in equations], 0),
            "stderr": numbers("term", terms, [e.stderr for e in equations], np.nan),
            "units": texts("term", terms, [e.units for e in equations]),
            "minor": (("lhs", "term"), minor),
            "fits": ("lhs", [bool(e.fits) for e in equations]),
        },
        {
            "lhs": [str(e.lhs) for e in equations],
            "term": np.array([str(term) for term in terms], str),
            **dict(zip(axes, grid.values(), strict=True)),
        },
        {"status": result.status, "method": result.method, "result": json.dumps(record)},
    )
    if sums := list(dict.fromkeys(own.group.text for e in equations for own in e.groups)):
        values, errors, units = (
            [{own.group.text: getattr(own, key) for own in e.groups} for e in equations]
            for key in ("coefficient", "stderr", "units")
        )
        dataset = dataset.assign_coords(group=sums).assign(
            group_coefficient=numbers("group", sums, values, 0),
            group_stderr=numbers("group", sums, errors, np.nan),
            group_units=texts("group", sums, units),
        )
    if not along:
        return dataset
    return dataset.assign_attrs(varies_along=along[0] if len(along) == 1 else along)


def _on_grid(
    value: Coefficient | None, own: Mapping[str, np.ndarray], grid: Mapping[str, np.ndarray]
) -> Any:
    """From an equation's `own` points to those of all equations."""
    if value is None or not np.ndim(value):
        return np.nan if value is None else value
    values = np.asarray(value)
    for axis, (name, points) in enumerate(own.items()):
        line = partial(np.interp, grid[name], points, left=np.nan, right=np.nan)
        values = np.apply_along_axis(line, axis, values)
    return xr.Variable(list(own), values).set_dims({n: len(p) for n, p in grid.items()}).values
