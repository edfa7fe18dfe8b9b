"""Put a start on the even grid that is integrated, and bring the outcome back to its places."""

from collections.abc import Mapping

import numpy as np
import xarray as xr
from scipy.interpolate import make_interp_spline

from pdesift.core.errors import InputError
from pdesift.core.runs import is_even, spacing
from pdesift.dynamics.boundaries import CENTRE, PERIODIC, Ends, joins_up, repeats_its_end

# Coarser axes are refined to this many points, by the number of space dimensions.
FEWEST_POINTS = {1: 200, 2: 48, 3: 24}
# A periodic spline is an ordinary one through this many further points at each end.
OVERLAP = 12


class Refinement:
    """`values` holds the run's variables on `axes`, as (time, space...)."""

    def __init__(self, run: xr.Dataset, ends: Ends, fewest: Mapping[int, int]) -> None:
        self._places = {dim: run[dim].values for dim in ends}
        self.periods: dict[str, float] = {}
        self._radii = [dim for dim, (lower, _) in ends.items() if lower == CENTRE]
        self.axes: dict[str, np.ndarray] = {}
        self.notes: list[str] = []
        run = _without_gaps(run, list(ends))
        self.values = {str(name): variable.values for name, variable in run.items()}
        for axis, dim in enumerate(ends, 1):
            places = self._places[dim]
            if ends[dim][0] == PERIODIC:
                self._find_period(run, dim, axis)
            length = self.periods.get(dim, np.ptp(places))
            count = _intervals(places, length, fewest[len(ends)])
            closed = dim not in self.periods
            self.axes[dim] = np.linspace(places[0], places[0] + length, count + closed, closed)
            if dim in self._radii:
                # No cell lies at the centre, where the terms divide by zero.
                self.axes[dim] = (np.arange(count + 1) + 0.5) * places[-1] / (count + 0.5)
            self.values = {
                name: self._resampled(values, axis, dim, run[dim].values, self.axes[dim])
                for name, values in self.values.items()
            }

    def at_the_data(self, fields: np.ndarray) -> np.ndarray:
        """Return (field, space...) on the run's own places."""
        for axis, (dim, points) in enumerate(self.axes.items(), 1):
            fields = self._resampled(fields, axis, dim, points, self._places[dim])
        return fields

    def _find_period(self, run: xr.Dataset, dim: str, axis: int) -> None:
        places, first = self._places[dim], next(iter(run.values())).values[:1]
        if repeats_its_end(first, axis):
            self.periods[dim] = float(np.ptp(places))
            self.notes.append(f"Took the last point of {dim} for the first one, a period later.")
            return
        self.periods[dim] = len(places) * spacing(places)
        jump = np.abs(first.take(0, axis) - first.take(-1, axis)).max()
        if not joins_up(first, axis) and jump > 0.05 * np.abs(first - first.mean()).max():
            self.notes.append(
                f"The two ends of {dim} do not join up. If it is not periodic, set `boundary`."
            )

    def _resampled(
        self, values: np.ndarray, axis: int, dim: str, old: np.ndarray, new: np.ndarray
    ) -> np.ndarray:
        if len(old) == len(new) and np.allclose(old, new, 0, 1e-4 * spacing(old)):
            return values
        # Between uneven points, higher degrees swing wildly.
        degree = min(5 if is_even(old) else 3, len(old) - 1)
        if period := self.periods.get(dim):
            count = np.count_nonzero(old - old[0] < period * (1 - 1e-9))
            turns, cells = np.divmod(np.arange(-OVERLAP, count + OVERLAP), count)
            old, values = old[cells] + turns * period, values.take(cells, axis)
        if dim in self._radii:
            images = np.flatnonzero(old > 1e-3 * spacing(old))[::-1]
            values = np.concatenate([values.take(images, axis), values], axis)
            old = np.concatenate([-old[images], old])
        return make_interp_spline(old, values, k=degree, axis=axis)(new)


def _intervals(places: np.ndarray, length: float, fewest: int) -> int:
    """As fine as the closest places, within reason. Even places all stay points of the grid."""
    count = min(round(length / np.diff(places).min()), 4 * len(places))
    return count * -(-fewest // (count + 1))


def _without_gaps(run: xr.Dataset, space: list[str]) -> xr.Dataset:
    """Fill gaps from other frames, and leave out the places of dead sensors."""
    if not any(variable.isnull().any() for variable in run.values()):
        return run
    (time,) = set(next(iter(run.values())).dims).difference(space)
    run = run.interpolate_na(time, fill_value="extrapolate") if run.sizes[time] > 1 else run
    for dim in space:
        run = run.dropna(dim, how="all" if len(space) > 1 else "any")
    if any(v.isnull().any() for v in run.values()) or min(run.sizes[dim] for dim in space) < 3:
        raise InputError(
            "The start has missing cells, and a prediction needs a whole rectangle: fill them, or "
            "`select` a part that has none."
        )
    return run
