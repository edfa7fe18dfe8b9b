"""Make an axis's differentiator from the time or space settings, and choose those left open."""

import math
from itertools import pairwise

import numpy as np
import xarray as xr

from pdesift.classic.pointwise_form.derivatives import SCHEMES, Differentiator
from pdesift.core.errors import InputError
from pdesift.core.runs import dims, names
from pdesift.core.settings import check_counts, check_numbers
from pdesift.numerics.differences import derivative_matrix

POLYNOMIAL_DEGREE = {"time": 6, "space": 10}
DEFAULT_WIDTH = {"finite_difference": 0, "gaussian": 2, "tikhonov": 2, "spectral": 0}

# The derivative whose steadiness decides a window's width.
TRIAL_ORDER = {"time": 1, "space": 3}
# The search ends once the change is this many times the least so far.
STOP_RATIO = 4
# Windows grow by this factor, up to a share of the axis on each side, and up to a number of cells.
GROWTH = 1.15
WIDEST_SHARE = 0.125
WIDEST = 250
# Lines, and points on each, at which a window is tried.
TRIAL_LINES = 96
TRIAL_POINTS = 256


def differentiator(
    run: xr.Dataset, dim: str, scheme: str, degree: int | None, width: float | None
) -> Differentiator:
    kind = "time" if dim == dims(run)[0] else "space"
    if scheme not in SCHEMES:
        raise InputError(f"Unknown `{kind}` derivative {scheme!r}: choose {', '.join(SCHEMES)}.")
    check_counts(least=1, **{f"{kind}_degree": degree})
    coordinate = run[dim].values
    if scheme == "polynomial":
        check_counts(least=1, **{f"{kind}_width": width})
        wanted = degree or POLYNOMIAL_DEGREE[kind]
        if width is None:
            fields = (run[name].values for name in names(run, "field") or names(run))
            axis, order = dims(run).index(dim), min(TRIAL_ORDER[kind], wanted)
            width = min(_width(field, axis, coordinate, wanted, order) for field in fields)
        elif degree and degree > 2 * width:
            raise InputError(
                f"A polynomial of degree {degree} needs a `{kind}_width` from {(degree + 1) // 2}."
            )
        degree = min(wanted, 2 * int(width))
    else:
        check_numbers(above=0, or_equal=True, **{f"{kind}_width": width})
        degree, width = degree or 2, DEFAULT_WIDTH[scheme] if width is None else width
    chosen = Differentiator(dim, coordinate, scheme, degree, width)
    if len(coordinate) < max(3, 2 * chosen.margin + 1):
        raise InputError(
            f"The {len(coordinate)} points along {dim} are too few for {scheme} derivatives: give "
            f"at least {max(3, 2 * chosen.margin + 1)}, or lower `{kind}_width`."
        )
    return chosen


def _width(field: np.ndarray, axis: int, coordinate: np.ndarray, degree: int, order: int) -> int:
    """Return the window width at which a derivative changes least when the window grows.

    In narrower ones noise changes it, and in wider ones bias does: the quasi-optimality criterion.
    """
    size = len(coordinate)
    widths = [min(degree // 2 + 1, max(size // 4, 1))]
    while (wider := math.ceil(GROWTH * widths[-1])) <= min(WIDEST_SHARE * size, WIDEST):
        widths.append(wider)
    if len(widths) < 3:
        return widths[0]
    lines = np.moveaxis(field, axis, -1)[None]
    count = field.size // size
    chosen = np.random.default_rng(0).choice(count, min(count, TRIAL_LINES), replace=False)
    lines = lines[np.unravel_index(chosen, lines.shape[:-1])].T
    at = np.arange(0, size, max(size // TRIAL_POINTS, 1))

    best, least = widths[0], math.inf
    narrow = derivative_matrix(coordinate, order, degree, best, at) @ lines
    complete = np.isfinite(narrow).sum()
    for width, wider in pairwise(widths):
        broad = derivative_matrix(coordinate, order, degree, wider, at) @ lines
        inside = np.isfinite(broad) & ((wider <= at) & (at < size - wider))[:, None]
        # Each missing cell spoils a whole window.
        if 2 * inside.sum() <= complete or not broad[inside].any():
            break
        change = np.linalg.norm((broad - narrow)[inside]) / np.linalg.norm(broad[inside])
        change /= math.log(wider / width)
        if change > STOP_RATIO * least:
            break
        if change < least:
            best, least = width, change
        narrow = broad
    return best
