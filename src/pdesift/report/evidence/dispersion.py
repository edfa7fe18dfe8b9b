"""Measure how waves in the data travel and decay, and what a linear equation says of them.

A wave exp(i k x + s t) solves a linear equation if s is an eigenvalue of its symbol at k. Free
waves give s at each real k. Waves that a boundary drives give a complex k at each real frequency.
Neither measurement uses the equation's coefficients.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import xarray as xr

from pdesift.core.result import Equation
from pdesift.core.runs import dims, is_even, is_scattered
from pdesift.core.terms import Term
from pdesift.dynamics.system import FirstOrderSystem, compile_equations, term_table
from pdesift.report.evidence.driven_waves import driven_waves
from pdesift.report.evidence.free_waves import free_waves
from pdesift.report.evidence.parts import has_constant_coefficients

# The most cells that are used, and the largest share of them that may be missing.
MOST_CELLS, MOST_MISSING = 4_000_000, 0.2
# Free waves need this many places along every axis, and any wave this many frames.
FEWEST_PLACES, FEWEST_FRAMES = 24, 12
CURVE_POINTS = 200


class Dispersion(NamedTuple):
    """Free waves have `values` s at wavenumbers. Driven ones have `values` i k at frequencies."""

    along: str
    driven: bool
    at: np.ndarray
    values: np.ndarray
    # Of the real part and of the imaginary part, as one complex number.
    errors: np.ndarray
    curve_at: np.ndarray
    # (point, branch)
    curve: np.ndarray
    # The wavenumbers along the other axes.
    across: Mapping[str, float]


def is_linear(equations: Sequence[Equation]) -> bool:
    """Whether the major terms are linear in the fields, with constant coefficients."""
    fields = {equation.lhs.name for equation in equations}
    linear = all(
        term == Term.of(*term.variables) and len(term.variables) == 1 and v.name in fields
        for equation in equations
        for term in equation.major
        for v in term.variables
    )
    return linear and has_constant_coefficients(equations)


def dispersions(equations: Sequence[Equation], run: xr.Dataset) -> Iterator[Dispersion]:
    """One for each space axis along which the data holds waves that can be measured."""
    if not is_linear(equations) or is_scattered(run):
        return
    time, *space = dims(run)
    table = {
        lhs: {t: c for t, c in terms.items() if t in e.major and t.powers}
        for e, (lhs, terms) in zip(equations, term_table(equations).items(), strict=True)
    }
    system = compile_equations(table, dict.fromkeys(space, np.zeros(0)))
    if not system.is_explicit or (data := _filled(run[list(system.field_rows)])) is None:
        return
    for dim in space:
        found = [_free(system, data, dim)]
        if len(space) == len(equations) == 1 and (not found[0] or len(found[0].at) < 3):
            found.append(_driven(system, data))
        yield from sorted(filter(None, found), key=lambda each: len(each.at))[-1:]


def _filled(data: xr.Dataset) -> xr.Dataset | None:
    """Without gaps, at even times, and cropped about its centre if it is large."""
    time = dims(data)[0]
    share = min(MOST_CELLS / math.prod(data.sizes.values()), 1) ** (1 / len(data.sizes))
    cut = {
        d: int(n * (1 - share) / 2) if n > 4 * FEWEST_PLACES else 0 for d, n in data.sizes.items()
    }
    data = data.isel({d: slice(n, data.sizes[d] - n) for d, n in cut.items()})
    missing = max(float(field.isnull().mean()) for field in data.values())
    if missing > MOST_MISSING or data.sizes[time] < FEWEST_FRAMES:
        return None
    for dim in dims(data) if missing else ():
        data = data.interpolate_na(dim)
    return _evenly(data.fillna(data.mean()) if missing else data, time)


def _evenly(data: xr.Dataset, dim: str) -> xr.Dataset:
    points = data[dim].values
    even = np.linspace(points[0], points[-1], len(points))
    return data if is_even(points) else data.interp({dim: even}, method="cubic")


def _free(system: FirstOrderSystem, data: xr.Dataset, along: str) -> Dispersion | None:
    space = dims(data)[1:]
    if min(data.sizes[dim] for dim in space) < FEWEST_PLACES:
        return None
    for dim in space:
        data = _evenly(data, dim)
    orders = {d: max([v.along.count(d) for v in system.derivatives.values()] or [0]) for d in space}
    rates = {name: sum(v.name == name for v in system.state) for name in system.field_rows}
    across, waves = free_waves(data, along, orders, max(rates.values()))
    if not waves:
        return None
    at, values, errors = map(np.array, zip(*waves, strict=True))
    curve_at = 1.1 * np.linspace(min(at.min(), 0), max(at.max(), 0), CURVE_POINTS)
    curve = np.array([np.linalg.eigvals(_symbol(system, across | {along: k})) for k in curve_at])
    return Dispersion(along, False, at, values, errors, curve_at, curve, across)


def _symbol(system: FirstOrderSystem, wavenumbers: Mapping[str, float]) -> np.ndarray:
    matrix = np.zeros((len(system.state),) * 2, complex)
    for row, terms in enumerate(system.right_sides):
        for term, c in terms.items():
            source, along = system.derivatives[min(term.variables, key=str)]
            factor = math.prod(1j * wavenumbers[dim] for dim in along)
            matrix[row, system.state.index(source)] += c * factor
    return matrix


def _driven(system: FirstOrderSystem, data: xr.Dataset) -> Dispersion | None:
    (field,) = data.values()
    along = str(field.dims[1])
    if not (waves := driven_waves(field)):
        return None
    at, values, errors = map(np.array, zip(*waves, strict=True))
    curve_at, curve = np.geomspace(at[0] / 1.5, at[-1] * 1.5, CURVE_POINTS), []
    for frequency in curve_at:
        # The equation, as a polynomial in i k. The root that the data follows is the nearest.
        polynomial = np.zeros(9, complex)
        polynomial[0] = -((1j * frequency) ** len(system.state))
        for term, c in system.right_sides[-1].items():
            source, space = system.derivatives[min(term.variables, key=str)]
            polynomial[len(space)] += c * (1j * frequency) ** len(source.derivative)
        roots = np.roots(polynomial[::-1])
        if not roots.size:
            return None
        curve.append(roots[np.abs(roots - np.interp(frequency, at, values)).argmin()])
    return Dispersion(along, True, at, values, errors, curve_at, np.array(curve)[:, None], {})
