"""Boundary conditions, as the values of the ghost cells that stencils need beyond each end.

periodic:  u[-j] = u[n - j]
no-flux:   u[-j] = u[j]              all odd derivatives vanish at the end
centre:    u[-j] = u[j - 1]          a radius is mirrored half a cell before its first one
otherwise: u[-j] = 2 u[0] - u[j]     u[0] is given, and higher even derivatives vanish
"""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import TypeAlias

import numpy as np
import xarray as xr
from scipy import sparse

from pdesift.core.errors import InputError
from pdesift.core.geometry import Geometry

PERIODIC, NO_FLUX, FIXED, MEASURED = "periodic", "no-flux", "fixed", "measured"
# What no-flux means at the lower end of a radius that reaches down to zero.
CENTRE = "centre"
_SPELLINGS = {kind: kind for kind in (PERIODIC, NO_FLUX, FIXED, MEASURED)} | {
    "fixed-value": FIXED,
    "dirichlet": FIXED,
    "neumann": NO_FLUX,
}

# One of the four kinds, or the number at which the fields are held.
End: TypeAlias = str | float
# For all ends, for the lower and the upper ends, or either of these by axis.
Boundary: TypeAlias = End | Sequence[End] | Mapping[str, End | Sequence[End]]
Ends: TypeAlias = Mapping[str, tuple[End, End]]

# A seam is smooth if its fourth differences are within this factor of those elsewhere.
SEAM = 3.0


def parse_boundary(boundary: Boundary, space: Sequence[str]) -> Ends:
    """The conditions at the lower and the upper end of each axis."""
    by_axis = boundary if isinstance(boundary, Mapping) else dict.fromkeys(space, boundary)
    if set(by_axis) != set(space):
        raise InputError(f"`boundary` needs one condition for each of the axes {', '.join(space)}.")
    ends = {}
    for dim in space:
        given = by_axis[dim]
        pair = [_end(end) for end in (given if isinstance(given, list | tuple) else [given] * 2)]
        if len(pair) != 2 or pair.count(PERIODIC) == 1:
            raise InputError(
                f"`boundary` needs one condition for {dim}, or one for each of its two ends. "
                "An axis is periodic at both ends or at neither."
            )
        ends[dim] = (pair[0], pair[1])
    return ends


def in_geometry(ends: Ends, run: xr.Dataset) -> Ends:
    """The conditions, as they hold along a radius or a latitude."""
    geometry = Geometry.of(run)
    if geometry.kind == "flat":
        return ends
    dim = geometry.curved[0]
    (lower, upper), points = ends[dim], run[dim].values
    if lower == PERIODIC:
        raise InputError(
            f"{dim} is {'a latitude' if geometry.kind == 'globe' else 'a radius'}, which cannot be "
            "periodic: give it another `boundary`, such as no-flux."
        )
    central = geometry.kind != "globe" and points[0] < 1.01 * (points[1] - points[0])
    return {**ends, dim: (CENTRE, upper)} if central and lower == NO_FLUX else ends


def _end(given: object) -> End:
    if isinstance(given, Real) and np.isfinite(float(given)):
        return float(given)
    if kind := _SPELLINGS.get(str(given).lower().replace("_", "-")):
        return kind
    raise InputError(
        f"Unknown `boundary` {given!r}: choose periodic, fixed, no-flux or measured, or give the "
        "number at which the edge is held."
    )


def is_given(end: End) -> bool:
    """Whether the outermost cells have given values, and so are not solved for."""
    return end not in (PERIODIC, NO_FLUX, CENTRE)


def with_ghosts(size: int, reach: int, ends: tuple[End, End], order: int) -> sparse.csr_array:
    """Return the matrix that adds `reach` ghost cells at each end, for a derivative of `order`."""
    cells, pick = np.arange(size), sparse.eye_array(size, format="csr")
    if ends[0] == PERIODIC:
        return pick[np.pad(cells, reach, "wrap")]
    images, nearest = np.pad(cells, reach, "reflect"), pick[np.pad(cells, reach, "edge")]
    # Mirror images make odd derivatives beyond the first unstable. Repeating the end does not.
    signs = [0 if order % 2 and order > 1 else -1 if is_given(end) else 1 for end in ends]
    if ends[0] == CENTRE:
        images[:reach], signs[0] = images[:reach] - 1, 1
    mirrored, sign = pick[images], np.pad(np.ones(size), reach, constant_values=signs)
    return sparse.csr_array(nearest + sparse.diags_array(sign) @ (mirrored - nearest))


def joins_up(values: np.ndarray, axis: int, share: float = 1.0) -> bool:
    """Whether the ends of an even axis meet as smoothly as this share of its other points do."""
    seam, inside = _seam_roughness(values, axis)
    return seam <= SEAM * float(np.quantile(inside, share))


def repeats_its_end(values: np.ndarray, axis: int) -> bool:
    """Whether the last point is the first one again, one period on."""
    first, second, last = (values.take(index, axis) for index in (0, 1, -1))
    if not np.abs(last - first).max() < 0.01 * np.abs(second - first).max():
        return False
    # The ends of a symmetric field are equal too, but there the shorter period has a kink.
    shorter = np.delete(values, -1, axis)
    return _seam_roughness(shorter, axis)[0] < _seam_roughness(values, axis)[0]


def _seam_roughness(values: np.ndarray, axis: int) -> tuple[float, np.ndarray]:
    lines = np.moveaxis(values, axis, 0)
    differences = np.diff(lines.take(np.arange(-4, len(lines)), 0, mode="wrap"), 4, axis=0)
    sizes = np.sqrt(np.mean(np.abs(differences.reshape(len(lines), -1)) ** 2, axis=1))
    return float(sizes[:4].max()), np.append(sizes[4:], 0)
