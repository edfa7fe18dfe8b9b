"""Where a varying coefficient is determined well enough to be reported."""

from collections.abc import Sequence

import numpy as np
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.core.result import Equation
from pdesift.core.runs import dims
from pdesift.numerics.arrays import sample
from pdesift.sift.thresholds import SMALL

# A varying coefficient is not reported on this share of each end of an axis, nor for this share of
# a field's values. With a field or two axes, it is reported on so many points of each.
END_SHARE, RARE_SHARE, MOST_POINTS = 0.075, 0.01, 101
# With two axes, up to this share more is cut where errors are so many times the usual ones.
MOST_CUT, VAGUE_TIMES = 0.2, 5.0


def reported_points(runs: Sequence[xr.Dataset], name: str, count: int) -> np.ndarray:
    """Near its ends a varying coefficient is not determined, as the test functions vanish there."""
    values = np.concatenate([sample(run.variables[name].values, 100_000) for run in runs])
    if name not in dims(runs[0]):
        if np.iscomplexobj(values):
            raise InputError(f"Coefficients cannot vary with the complex {name}: name an axis.")
        low, high = np.nanquantile(values, [RARE_SHARE, 1 - RARE_SHARE])
        return np.linspace(low, high, MOST_POINTS)
    points = np.unique(values)
    margin = END_SHARE * np.ptp(points)
    first = np.searchsorted(points, points[0] + margin, side="right") - 1
    points = points[first : np.searchsorted(points, points[-1] - margin) + 1]
    return (
        points
        if count == 1 or len(points) <= MOST_POINTS
        else np.linspace(points[0], points[-1], MOST_POINTS)
    )


def cut_vague_edges(equation: Equation) -> None:
    """Both tapers vanish in the corners of two axes, where the polynomials are then free."""
    if len(grid := equation.grid) < 2:
        return
    errors = (
        np.abs(equation.stderr[t]) / np.mean(np.abs(c)) for t, c in equation.coefficients.items()
    )
    doubt = np.max([error - VAGUE_TIMES * np.median(error) for error in errors], axis=0)
    for share in np.linspace(0, MOST_CUT, 11):
        box = tuple(slice(int(share * n), n - int(share * n)) for n in doubt.shape)
        if doubt[box].max() < SMALL / 2:
            break
    for each in (equation, *equation.alternatives):
        each.coordinate = {name: grid[name][side] for name, side in zip(grid, box, strict=True)}
        for table in (each.coefficients, each.stderr):
            table.update({term: np.asarray(values)[box] for term, values in table.items()})
        for entry in each.groups:
            entry.coefficient = np.asarray(entry.coefficient)[box]
            entry.stderr = None if entry.stderr is None else np.asarray(entry.stderr)[box]
