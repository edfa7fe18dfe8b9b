"""Compare two right-hand sides as functions, at random values of all that they depend on."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any
from zlib import crc32

import numpy as np
import xarray as xr
from scipy.interpolate import RegularGridInterpolator

from pdesift.core.terms import Variable, evaluate_sum
from workflow.lib.studies.trials.problem import parse_sum

DRAWS = 2000


def mismatch(equation: Mapping[str, Any], truth: str, data: xr.DataArray | xr.Dataset) -> float:
    """The norm of the difference between an equation's terms and the truth, over the truth's."""
    values = cache(partial(_draws, data.u if isinstance(data, xr.Dataset) else data))
    found = sum(
        _coefficient(equation, entry, values) * evaluate_sum(parse_sum(entry["term"]), values)
        for entry in equation["terms"]
    )
    true = evaluate_sum(parse_sum(truth), values)
    return float(np.linalg.norm(found - true) / np.linalg.norm(true))


def _coefficient(
    equation: Mapping[str, Any], entry: Mapping[str, Any], values: Callable[[Variable], np.ndarray]
) -> np.ndarray:
    """A number, or a table along one axis or two that is read at the drawn places."""
    table = np.array(entry["coefficient"], float)
    if not table.ndim:
        return table
    along, points = equation["varies_along"], equation["coordinate"]
    axes = {along: points} if isinstance(along, str) else {dim: points[dim] for dim in along}
    curve = RegularGridInterpolator(list(axes.values()), table, bounds_error=False, fill_value=None)
    return curve(np.stack([values(Variable(dim)) for dim in axes], axis=-1))


def _draws(field: xr.DataArray, variable: Variable) -> np.ndarray:
    """Random values of a coordinate, the field or a derivative, of the data's own size."""
    rng = np.random.default_rng(crc32(str(variable).encode()))
    if variable.name in field.dims:
        first, last = np.quantile(field[variable.name], [0.1, 0.9])
        return rng.uniform(first, last, DRAWS)
    if variable.derivative:
        derivative = field.rolling(dict.fromkeys(field.dims, 5), center=True).mean()
        for dim in variable.derivative:
            derivative = derivative.differentiate(dim)
        return float(derivative.std()) * rng.standard_normal(DRAWS)
    # On a range wider than the data's, a power series cannot pass for the function it imitates.
    low, high = float(field.min()), float(field.max())
    margin = (high - low) / 2
    draws = rng.uniform(low - margin * (low < 0), high + margin, DRAWS)
    # A field that only noise takes below zero may stand in a logarithm or a denominator.
    return np.abs(draws) + 1e-9 if low > -0.05 * high else draws
