"""A result as LaTeX or as a dataset for netCDF."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
import xarray as xr

from pdesift.core.result import Result
from pdesift.report.notation import LATEX
from pdesift.report.summary import ATTEMPT


def as_latex(result: Result) -> str:
    """One equation per line, for any maths environment that takes `\\\\` between lines."""
    lines = []
    for equation in result.equations:
        minor = LATEX.right_side(equation, equation.minor)
        remarks = [f"(\\text{{minor terms: }} {minor})"] * bool(equation.minor)
        remarks += [f"\\text{{({ATTEMPT.lower()})}}"] * (not equation.fits)
        lines.append(" \\quad ".join([LATEX.equation(equation), *remarks]))
    return " \\\\\n".join(lines)


def as_dataset(result: Result, record: Mapping[str, Any]) -> xr.Dataset:
    """Coefficients by equation and term, zero where an equation lacks the term.

    Users' names are values here, never names of variables, for which netCDF has its own rules.
    The attribute `result` holds `record` as JSON.
    """
    terms = list(dict.fromkeys(term for e in result.equations for term in e.coefficients))
    varying = [e for e in result.equations if e.varies_along and e.coordinate is not None]
    points = np.unique(np.concatenate([np.asarray(e.coordinate) for e in varying] or [np.zeros(1)]))
    coefficient = np.zeros((len(result.equations), len(terms), len(points)), complex)
    stderr = np.full_like(coefficient, np.nan)
    for row, equation in enumerate(result.equations):
        for table, source in ((coefficient, equation.coefficients), (stderr, equation.stderr)):
            for term, value in source.items():
                if np.ndim(value):
                    own = np.asarray(equation.coordinate)
                    value = np.interp(points, own, value, np.nan, np.nan)
                table[row, terms.index(term)] = value
    axes = ("lhs", "term", "coordinate")
    units = np.array([[e.units.get(t, "") for t in terms] for e in result.equations], str)
    minor = np.array([[t in e.minor for t in terms] for e in result.equations], bool)
    dataset = xr.Dataset(
        {
            "coefficient": (axes, coefficient if coefficient.imag.any() else coefficient.real),
            "stderr": (axes, stderr if stderr.imag.any() else stderr.real),
            "units": (axes[:2], units),
            "minor": (axes[:2], minor),
            "fits": ("lhs", [bool(e.fits) for e in result.equations]),
        },
        {
            "lhs": [str(e.lhs) for e in result.equations],
            "term": np.array([str(term) for term in terms], str),
            "coordinate": points,
        },
        {"status": result.status, "method": result.method, "result": json.dumps(record)},
    )
    if not varying:
        return dataset.isel(coordinate=0, drop=True)
    return dataset.assign_attrs(varies_along=varying[0].varies_along)
