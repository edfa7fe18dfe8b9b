"""Choose the cells that become rows of the regression: section 2.3 of the PDE-FIND supplement."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pdesift.core.errors import InputError
from pdesift.core.settings import check_counts

FEWEST_TIMES = 64


@dataclass
class Cells:
    """Chosen cells, as a matrix of times by places."""

    # Along each axis, the indices that any chosen cell has. They span a smaller grid.
    indices: list[np.ndarray]
    # The cells' indices in that grid: a column of times, and a row of positions per space axis.
    within: list[np.ndarray]
    notes: list[str]

    def matrix(self, values: np.ndarray) -> np.ndarray:
        """The chosen cells of an array on the smaller grid."""
        shape = np.broadcast_shapes(*(index.shape for index in self.within))
        if math.prod(shape) == values.size:
            return np.ascontiguousarray(values).reshape(shape)
        return values[tuple(self.within)]

    def coordinates(self, *axes: np.ndarray) -> list[np.ndarray]:
        """The time of each row's first cell, and each column's position along every space axis."""
        time, *space = (axis[index] for axis, index in zip(axes, self.within, strict=True))
        return [time[:, 0], *(position[0] for position in space)]


@dataclass
class Subsampling:
    """`points` random places at `times` evenly spread times, or else `rows` random cells, per run.

    With none of these, all cells are used, unless there are more than `max_rows`.
    """

    points: int | None
    times: int | None
    rows: int | None
    max_rows: int
    seed: int

    def __post_init__(self) -> None:
        check_counts(points=self.points, times=self.times, rows=self.rows, max_rows=self.max_rows)
        check_counts(seed=self.seed, least=0)
        if self.rows and (self.points or self.times):
            raise InputError("Subsample by `rows`, or by `points` and `times`, but not by both.")

    def choose(self, arrays: Sequence[np.ndarray], margins: Sequence[int]) -> Cells:
        """Cells inside the margins, at the times and places where all arrays hold any data."""
        missing: np.ndarray = np.zeros(arrays[0].shape, bool)
        for array in arrays:
            missing |= np.isnan(array)
        inner = tuple(slice(m, size - m) for m, size in zip(margins, missing.shape, strict=True))
        grid = missing[inner].shape
        missing = missing[inner].reshape(grid[0], -1)
        times, places = (np.flatnonzero(~missing.all(axis=axis)) for axis in (1, 0))
        if not len(times):
            raise InputError("No measured cell lies clear of the edges: use the method sift.")

        rng = np.random.default_rng(self.seed)
        total, notes = len(times) * len(places), []
        if self.rows:
            chosen = np.sort(rng.choice(total, min(self.rows, total), replace=False))
            times, places = times[chosen // len(places)][None], places[chosen % len(places)]
        else:
            time_count, place_count = self._counts(len(times), len(places))
            middles = (np.arange(time_count) + 0.5) * len(times) / time_count
            times = times[middles.astype(int), None]
            places = np.sort(rng.choice(places, place_count, replace=False))
            if not (self.points or self.times) and time_count * place_count < total:
                notes = [
                    f"Fitted to {place_count} random places at {time_count} times: raise the "
                    "library's `max_rows` to use more."
                ]
        chosen_indices = [times, *np.unravel_index(places[None], grid[1:] or (1,))][: len(grid)]
        found = [np.unique(index, return_inverse=True) for index in chosen_indices]
        indices = [index + margin for (index, _), margin in zip(found, margins, strict=True)]
        return Cells(indices, [within for _, within in found], notes)

    def _counts(self, times: int, places: int) -> tuple[int, int]:
        if self.points or self.times:
            return min(self.times or times, times), min(self.points or places, places)
        # Space derivatives cost a whole snapshot at each time, so times are given up first.
        times = min(times, max(self.max_rows // places, min(FEWEST_TIMES, self.max_rows)))
        return times, min(places, self.max_rows // times)
