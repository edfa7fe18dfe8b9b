"""Find the cells that lie in an obstacle or on land, so that they become NaN."""

from collections.abc import Sequence

import numpy as np
import xarray as xr

from pdesift.reading.fields.values import is_flat
from pdesift.reading.naming import words

_MARKS_DATA = {"valid", "good", "fluid", "wet", "ocean", "sea", "water", "domain"}
_MARKS_HOLES = {"invalid", "bad", "missing", "masked", "land", "obstacle", "solid", "wall"}
# Zeros are an obstacle if the cells around them reach this share of the field's typical size;
# a tail that fades to zero stays far below it.
STEEP_RIM = 0.1
# The share of the times at which an obstacle's cell must be zero.
MOSTLY = 0.7
MIN_OBSTACLE_WIDTH = 3


def may_be_mask(name: str, variable: xr.Variable) -> bool:
    return variable.dtype == bool or _named_as_mask(name)


def _named_as_mask(name: str) -> bool:
    return "mask" in name.lower() or bool((_MARKS_DATA | _MARKS_HOLES) & set(words(name)))


def is_binary(values: np.ndarray) -> bool:
    return bool(np.all((values == 0) | (values == 1) | np.isnan(values)))


def masked_cells(
    name: str, mask: np.ndarray, fields: Sequence[np.ndarray], notes: list[str]
) -> np.ndarray | None:
    """The cells that a mask of zeros and ones rules out.

    Programs disagree on whether 1 marks data or holes. The side on which the fields are blank or
    constant holds the holes; failing that the name decides, and last the smaller side.
    """
    sides = [mask != 1, mask == 1] if (mask == 0).any() else [np.isnan(mask), mask == 1]
    parts = set(words(name.lower().replace("mask", " mask "))) | set(words(name))
    marks_data, marks_holes = bool(parts & _MARKS_DATA), bool(parts & _MARKS_HOLES)
    if not (sides[0].any() and sides[1].any()):
        # A block of a large file may lie wholly on land, which only the name can tell.
        holes = sides[int(marks_holes)]
        return holes if marks_data != marks_holes and holes.any() else None
    blank = [all(is_flat(f[np.broadcast_to(side, f.shape)]) for f in fields) for side in sides]
    if blank[0] != blank[1]:
        value = int(blank[1])
    elif marks_data != marks_holes:
        value = int(marks_holes)
    elif _named_as_mask(name):
        value = int(sides[1].sum() <= sides[0].sum())
    else:
        notes.append(f"Left out {name}. If it marks cells to ignore, name it 'invalid'.")
        return None
    notes.append(f"Masked the cells where {name} is {value}.")
    return sides[value]


def zeroed_obstacle(fields: Sequence[np.ndarray], notes: list[str]) -> np.ndarray | None:
    """A sharply bounded region in which every field is exactly zero nearly all the time."""
    if np.count_nonzero(fields[0][-1] == 0) < MIN_OBSTACLE_WIDTH ** (fields[0].ndim - 1):
        return None
    # Outliers may have hit the obstacle too.
    zero = np.logical_and.reduce(
        [(f == 0).sum(axis=0) > MOSTLY * (~np.isnan(f)).sum(axis=0) for f in fields]
    )
    if not zero.any() or zero.all():
        return None
    from scipy import ndimage

    region = ndimage.binary_opening(zero, np.ones((MIN_OBSTACLE_WIDTH,) * zero.ndim))
    rim = ndimage.binary_dilation(region) & ~zero
    sizes = [np.median(np.nan_to_num(abs(field)), axis=0) for field in fields]
    if not rim.any() or all(np.median(s[rim]) < STEEP_RIM * s[~zero].mean() for s in sizes):
        return None
    notes.append(
        f"Masked {region.sum()} of the {region.size} positions that are nearly always zero."
    )
    return region[None]
