"""Array helpers that work along any axis."""

import numpy as np


def part(values: np.ndarray, axis: int, start: int | None, stop: int | None = None) -> np.ndarray:
    """The view `values[start:stop]` along an axis."""
    return values[(slice(None),) * axis + (slice(start, stop),)]


def along(vector: np.ndarray, axis: int, ndim: int) -> np.ndarray:
    """A vector shaped to broadcast along one of `ndim` axes."""
    return vector.reshape((-1,) + (1,) * (ndim - axis - 1))


def apply(matrix: np.ndarray, values: np.ndarray, axis: int) -> np.ndarray:
    """Multiply every line of `values` along an axis by a matrix, without transposing."""
    before, after = values.shape[:axis], values.shape[axis + 1 :]
    if not after:
        return (values.reshape(-1, values.shape[-1]) @ matrix.T).reshape(*before, -1)
    lines = np.ascontiguousarray(values).reshape(*before, values.shape[axis], -1)
    if np.iscomplexobj(lines) and not np.iscomplexobj(matrix):
        return (matrix @ lines.view(float)).view(complex).reshape(*before, -1, *after)
    return (matrix @ lines).reshape(*before, -1, *after)


def window_sum(values: np.ndarray, reach: int, axes: range | list[int] | None = None) -> np.ndarray:
    """The sum over a box of `reach` cells to each side. Cells near an edge stand in for those past it."""
    for axis in range(values.ndim) if axes is None else axes:
        total = values.copy()
        for shift in range(1, min(reach, values.shape[axis] - 1) + 1):
            part(total, axis, shift)[...] += part(values, axis, None, -shift)
            part(total, axis, None, -shift)[...] += part(values, axis, shift)
            part(total, axis, None, shift)[...] += part(values, axis, None, shift)
            part(total, axis, -shift)[...] += part(values, axis, -shift)
        values = total
    return values


def sample(values: np.ndarray, count: int = 4000) -> np.ndarray:
    """About `count` values from all over an array, the same cells for every array of its size."""
    flat = values.reshape(-1)
    if flat.size <= count:
        return flat
    # Steps of the golden ratio never fall into step with the grid.
    return flat[(np.arange(count) * 0.6180339887498949 % 1 * flat.size).astype(np.intp)]


def middle(values: np.ndarray) -> float:
    """The median of a flat array, without `np.median`'s overhead; 0 if there are no values."""
    return float(np.partition(values, len(values) // 2)[len(values) // 2]) if len(values) else 0.0
