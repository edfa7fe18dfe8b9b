"""A window of data, interpolated in time, as the start and boundary values of a forecast."""

import numpy as np
from scipy.interpolate import BSpline, make_interp_spline

from pdesift.core.terms import Variable
from pdesift.dynamics.grid import Grid
from pdesift.dynamics.prediction.window import Window


class Observations:
    """The `KnownValues` of a method of lines, from a quintic spline in time through each cell."""

    def __init__(self, window: Window, grid: Grid) -> None:
        self.times = next(iter(window.axes.values()))
        self.is_complex = any(map(np.iscomplexobj, window.values.values()))
        degree = min(5, len(self.times) - 1)
        self._all_cells = {
            name: make_interp_spline(self.times, values.reshape(len(values), -1), k=degree)
            for name, values in window.values.items()
        }
        self._fixed_cells = {
            name: BSpline(spline.t, spline.c[:, grid.fixed], degree)
            for name, spline in self._all_cells.items()
        }

    def everywhere(self, variable: Variable, time: float) -> np.ndarray:
        return self._all_cells[variable.name](time, len(variable.derivative))

    def on_boundary(self, variable: Variable, time: float) -> np.ndarray:
        return self._fixed_cells[variable.name](time, len(variable.derivative))
