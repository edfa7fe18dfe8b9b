"""The coefficients of found equations, as the numbers and functions that an integration needs.

A varying one is interpolated by cubic splines, and stays constant beyond the ends of its points.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from pdesift.core.algebra import substitute
from pdesift.core.errors import InputError
from pdesift.core.result import ByTerm, Coefficient, Equation
from pdesift.core.terms import Variable


class Tabulated(NamedTuple):
    """A coefficient's `values` on a `grid` of one or two axes, or of a field."""

    grid: Mapping[str, np.ndarray]
    values: np.ndarray

    def at(self, time: str, positions: Mapping[str, np.ndarray]) -> Any:
        """An array over the positions, a function of time, or an `OfField`."""
        names = sorted(self.grid, key=lambda name: name != time)
        values = self.values.transpose([list(self.grid).index(name) for name in names])
        first, points = names[0], self.grid[names[0]]
        if len(names) == 1:
            curve = _spline(points, values)
            if first in positions:
                return curve(positions[first])
            return curve if first == time else OfField(Variable(first), curve)
        lines, columns = np.unique(positions[names[1]], return_inverse=True)
        columns = columns.reshape(positions[names[1]].shape)
        across = _spline(self.grid[names[1]], _filled(values).T)(lines)
        curve = _spline(points, across.T)
        if first == time:
            return lambda at: curve(at)[..., columns]
        lines, rows = np.unique(positions[first], return_inverse=True)
        return curve(lines)[rows.reshape(positions[first].shape), columns]


class OfField(NamedTuple):
    """A coefficient that is a function of a field's local value."""

    field: Variable
    values: Callable[[Any], np.ndarray]


def collapsed(value: Coefficient) -> Coefficient:
    """One number, if the coefficient is the same at all its points."""
    values = np.asarray(value)
    same = not values.ndim or np.allclose(values, values.flat[0], 1e-10, 0)
    return values.flat[0].item() if same else values


def known_ranges(equations: Sequence[Equation]) -> dict[str, tuple[float, float]]:
    """Return, by the axis or field that they vary with, the range in which all are known."""
    ranges: dict[str, tuple[float, float]] = {}
    for equation in equations:
        finite = np.ones([len(points) for points in equation.grid.values()], bool)
        for value in equation.coefficients.values():
            finite &= np.isfinite(value)
        for axis, (along, points) in enumerate(equation.grid.items()):
            known = points[np.moveaxis(finite, axis, 0).reshape(len(points), -1).any(axis=1)]
            low, high = ranges.get(along, (-np.inf, np.inf))
            own = known.min(initial=np.inf), known.max(initial=-np.inf)
            ranges[along] = max(low, own[0]), min(high, own[1])
    return ranges


def beyond_the_coefficients(equations: Sequence[Equation], used: Mapping[str, Any]) -> list[str]:
    """Notes on the axes and fields whose `used` values leave the `known_ranges`."""
    return [
        f"The coefficients are known only for {name} from {low:.4g} to {high:.4g}, and keep their "
        "last values beyond that."
        for name, (low, high) in known_ranges(equations).items()
        if name in used and np.any(abs(used[name] - (low + high) / 2) > 0.51 * (high - low))
    ]


def with_scalars(equations: Sequence[Equation], scalars: Mapping[str, float]) -> list[Equation]:
    """The equations of one run: its scalars are multiplied into the coefficients."""
    if not scalars:
        return list(equations)
    values, changed = {Variable(name): value for name, value in scalars.items()}, []
    for equation in equations:
        coefficients, major = ByTerm[Coefficient](), set()
        for term, value in equation.coefficients.items():
            try:
                products = substitute({term: 1}, values)
            except ArithmeticError:
                stated = ", ".join(f"{name} = {value:g}" for name, value in scalars.items())
                raise InputError(f"{term} is not finite at {stated}: give another value.") from None
            for product, factor in products.items():
                share = value * (factor if factor.imag else factor.real)
                coefficients[product] = coefficients.get(product, 0) + share
                major |= set() if term in equation.minor else {product}
        minor = frozenset(coefficients) - major
        changed.append(replace(equation, coefficients=coefficients, minor=minor, groups=[]))
    return changed


def closed_around(equation: Equation, periods: Mapping[str, float]) -> Equation:
    """Coefficients that lack only the last step of a period return there to their first values."""
    grid, coefficients = equation.grid, equation.coefficients
    for axis, (dim, points) in enumerate(equation.grid.items()):
        end = points[0] + periods.get(dim, 0)
        if 0.1 < (end - points[-1]) / np.diff(points).max() < 2:
            grid[dim], cells = np.append(points, end), [*range(len(points)), 0]
            coefficients = ByTerm(
                {t: np.take(c, cells, axis) if np.ndim(c) else c for t, c in coefficients.items()}
            )
    return replace(equation, coefficients=coefficients, coordinate=grid or None)


def _spline(points: np.ndarray, values: np.ndarray) -> Callable[[Any], np.ndarray]:
    """Along the first axis of `values`, through those rows that are known."""
    from scipy.interpolate import make_interp_spline  # slow to import, and seldom needed

    known = np.isfinite(values).reshape(len(points), -1).all(axis=1)
    points = points[known]
    spline = make_interp_spline(points, values[known], k=min(3, len(points) - 1))
    return lambda at: spline(np.clip(np.real(at), points[0], points[-1]))


def _filled(values: np.ndarray) -> np.ndarray:
    """With the nearest known value where there is none, as under a mask."""
    from scipy.ndimage import distance_transform_edt

    holes = ~np.isfinite(values)
    return values[tuple(distance_transform_edt(holes, return_distances=False, return_indices=True))]
