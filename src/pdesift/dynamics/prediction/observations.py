"""Frames of data, interpolated in time, as the start and boundary values of a forecast."""

from collections.abc import Mapping

import numpy as np
from scipy.interpolate import BSpline, make_interp_spline

from pdesift.core.terms import Variable
from pdesift.dynamics.grid import Grid


class Observations:
    """The `KnownValues` of a method of lines, from a quintic spline in time through each cell."""

    def __init__(self, times: np.ndarray, values: Mapping[str, np.ndarray], grid: Grid) -> None:
        self.times = times
        self.is_complex = any(map(np.iscomplexobj, values.values()))
        if len(times) == 1:
            # A spline needs two frames, and the same one twice holds for ever.
            times = np.append(times, times + abs(times) + 1)
            values = {name: frames.repeat(2, axis=0) for name, frames in values.items()}
        degree = min(5, len(times) - 1)
        self._all_cells = {
            name: make_interp_spline(times, frames.reshape(len(times), -1), k=degree)
            for name, frames in values.items()
        }
        self._fixed_cells = {
            name: BSpline(spline.t, spline.c[:, grid.fixed], degree)
            for name, spline in self._all_cells.items()
        }

    def everywhere(self, variable: Variable, time: float) -> np.ndarray:
        return self._all_cells[variable.name](time, len(variable.derivative))

    def on_boundary(self, variable: Variable, time: float) -> np.ndarray:
        return self._fixed_cells[variable.name](time, len(variable.derivative))
