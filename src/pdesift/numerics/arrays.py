"""Array helpers that work along any axis."""

from collections.abc import Sequence
from functools import lru_cache
from math import prod

import numpy as np

NORMAL_MEDIAN = 0.6745  # the median of |N(0, 1)|

# Until glibc has seen one large block freed, it hands every temporary array back to the system, and
# faulting the pages in again takes a quarter of a repair's time. This block is never touched.
np.empty(30_000_000, np.uint8)


def part(values: np.ndarray, axis: int, start: int | None, stop: int | None = None) -> np.ndarray:
    """The view `values[start:stop]` along an axis."""
    return values[(slice(None),) * axis + (slice(start, stop),)]


def along(vector: np.ndarray, axis: int, ndim: int) -> np.ndarray:
    """A vector shaped to broadcast along one of `ndim` axes."""
    return vector.reshape((-1,) + (1,) * (ndim - axis - 1))


def as_real(rows: np.ndarray) -> np.ndarray:
    """The real parts of the rows, and below them their imaginary parts."""
    return np.concatenate([rows.real, rows.imag])


def as_complex(both: np.ndarray) -> np.ndarray:
    """The inverse of `as_real`."""
    return both[: len(both) // 2] + 1j * both[len(both) // 2 :]


def apply(matrix: np.ndarray, values: np.ndarray, axis: int) -> np.ndarray:
    """Multiply every line of `values` along an axis by a matrix, without transposing."""
    before, after = values.shape[:axis], values.shape[axis + 1 :]
    if not after:
        return (values.reshape(-1, values.shape[-1]) @ matrix.T).reshape(*before, -1)
    lines = np.ascontiguousarray(values).reshape(*before, values.shape[axis], -1)
    if np.iscomplexobj(lines) and not np.iscomplexobj(matrix):
        return (matrix @ lines.view(float)).view(complex).reshape(*before, -1, *after)
    return (matrix @ lines).reshape(*before, -1, *after)


def window_sum(values: np.ndarray, reach: int, axes: Sequence[int] | None = None) -> np.ndarray:
    """The sum over `reach` cells to each side. An edge cell stands in for those past it."""
    axes = range(values.ndim) if axes is None else axes
    if not reach:
        return values
    margins = [reach * (axis in axes) for axis in range(values.ndim)]
    padded = np.empty([n + 2 * m for n, m in zip(values.shape, margins, strict=True)], values.dtype)
    padded[tuple(slice(m, m + n) for n, m in zip(values.shape, margins, strict=True))] = values
    for axis in axes:
        layers = padded.swapaxes(0, axis)
        layers[:reach], layers[-reach:] = layers[reach], layers[-reach - 1]
    # Shifting the flattened array is faster. Where it wraps around, the sums are not used.
    flat = padded.reshape(-1)
    for axis in axes:
        stride = prod(padded.shape[axis + 1 :])
        pairs, flat = flat[:-stride] + flat[stride:], flat[2 * reach * stride :]
        for shift in range(0, 2 * reach, 2):
            flat += pairs[shift * stride :][: len(flat)]
    return padded[tuple(slice(2 * m, None) for m in margins)].copy()


def sample(values: np.ndarray, count: int = 4000) -> np.ndarray:
    """About `count` values from all over an array, the same cells for every array of its size."""
    return values.reshape(-1)[scattered(values.size, count)]


def sample_lines(values: np.ndarray, axis: int, count: int) -> np.ndarray:
    """At most `count` lines along an axis, from all over an array: (line, point)."""
    lines = np.moveaxis(values, axis, -1)
    places = scattered(values.size // values.shape[axis], count)
    return lines[np.unravel_index(places, lines.shape[:-1])]


def cells_inside(shape: tuple[int, ...], count: int) -> tuple[np.ndarray, ...]:
    """A sample that avoids the edges, where the derivatives of a smoothed field are poor."""
    inner = [length - 2 * (length // 12) for length in shape]
    places = np.unravel_index(scattered(prod(inner), count), inner)
    return tuple(place + length // 12 for place, length in zip(places, shape, strict=True))


@lru_cache(maxsize=64)
def scattered(size: int, count: int) -> np.ndarray:
    """At most `count` indices below `size`. Steps of the golden ratio never match a grid's."""
    if size <= count:
        return np.arange(size)
    return np.sort((np.arange(count) * 0.6180339887498949 % 1 * size).astype(np.intp))


def middle(values: np.ndarray) -> float:
    """The median of a flat array, without `np.median`'s overhead; 0 if there are no values."""
    return float(np.partition(values, len(values) // 2)[len(values) // 2]) if len(values) else 0.0


def quantum(values: np.ndarray) -> float:
    """The step between the values that an instrument can give; about zero for most."""
    steps = np.diff(np.unique(values[np.isfinite(values)]))
    return float(steps.min()) if len(steps) else 0.0


def median_among(
    a: np.ndarray, b: np.ndarray, c: np.ndarray, out: np.ndarray | None = None
) -> np.ndarray:
    """Cell by cell. Where some are NaN, it is one of the others."""
    return np.fmax(np.fmin(a, b), np.fmin(np.fmax(a, b), c), out=out)


def neighbours(cells: np.ndarray, shape: tuple[int, ...], reach: int) -> np.ndarray:
    """Flat indices, (shift, axis, cell), of the cells in line with each; edges repeat."""
    shifts, strides, last, is_outer = _surroundings(shape, reach)
    result = cells + shifts * strides
    if len(outer := is_outer.take(cells).nonzero()[0]):
        places = np.array(np.unravel_index(cells[outer], shape))
        moves = np.minimum(np.maximum(shifts, -places), last - places)
        result[..., outer] = cells[outer] + moves * strides
    return result


def boxes_around(cells: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Flat indices, (place, cell), of the box of three cells a side around each; edges repeat."""
    before, after = neighbours(cells, shape, 1) - cells
    boxes = cells[None]
    for back, forth in zip(before, after, strict=True):
        boxes = np.concatenate([boxes + back, boxes, boxes + forth])
    return boxes


@lru_cache(maxsize=12)
def _surroundings(shape: tuple[int, ...], reach: int) -> tuple[np.ndarray, ...]:
    shifts = np.array([*range(-reach, 0), *range(1, reach + 1)])[:, None, None]
    strides = np.array([[prod(shape[axis + 1 :])] for axis in range(len(shape))])
    is_outer = np.ones(shape, bool)
    is_outer[(slice(reach, -reach),) * len(shape)] = False
    return shifts, strides, np.array(shape)[:, None] - 1, is_outer
