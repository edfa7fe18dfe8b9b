"""Integrate equations from one frame, under boundary conditions that the user states.

A periodic problem whose highest derivatives are linear is solved spectrally. All others take the
method of lines.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.core.progress import track
from pdesift.core.result import Equation
from pdesift.core.runs import dims, scalars, spacing
from pdesift.core.terms import Term, Variable
from pdesift.dynamics.boundaries import MEASURED, PERIODIC, Ends
from pdesift.dynamics.coefficients import beyond_the_coefficients, closed_around, with_scalars
from pdesift.dynamics.grid import Grid
from pdesift.dynamics.method_of_lines import MethodOfLines
from pdesift.dynamics.prediction.observations import Observations
from pdesift.dynamics.prediction.refinement import FEWEST_POINTS, Refinement
from pdesift.dynamics.prediction.shocks import (
    SHOCK_POINTS,
    VISCOUS,
    can_form_shocks,
    with_viscosity,
)
from pdesift.dynamics.prediction.spikes import without_spikes
from pdesift.dynamics.prediction.stepping import CALL_OVERHEAD, Diverged, Limit, TooLong, forecast
from pdesift.dynamics.prediction.symbol import ILL_POSED, TRIMMED, obstacle, well_posed
from pdesift.dynamics.simulation.etdrk4 import adaptive
from pdesift.dynamics.spectral import Spectral
from pdesift.dynamics.system import compile_equations, needed_variables, term_table

# Per step, as a share of each component's spread.
TOLERANCE = 1e-6
# The solver also stops at this many even times, however few the user asks for.
STOPS = 65
# The frames that give the first rate of a field whose equation is of second order.
RATE_FRAMES = 6
# The most work, in the units of `stepping`: a few minutes.
WORK = 5e9


def predict(
    equations: Sequence[Equation], run: xr.Dataset, times: np.ndarray, ends: Ends
) -> tuple[dict[str, np.ndarray], list[str]]:
    """Return the fields at `times` on the run's places, and notes on what was assumed.

    `run` is a grid whose first frame is the start. Its later frames, if it has any, give the
    inputs, the measured edges and the first rates.
    """
    time, equations = dims(run)[0], with_scalars(equations, scalars(run))
    fields = [equation.lhs.name for equation in equations]
    inputs = sorted({v.name for v in needed_variables(equations)}.difference(fields, dims(run)))
    rates = [Variable(e.lhs.name, (time,)) for e in equations if len(e.lhs.derivative) > 1]
    measured = any(MEASURED in pair for pair in ends.values())
    frames = _frames(run, times[-1], inputs, measured, any(str(r) not in run for r in rates))
    used = run[[*fields, *inputs, *(str(r) for r in rates if str(r) in run)]].isel({time: frames})
    used, despiked = without_spikes(used, fields) if run.sizes[time] == 1 else (used, [])
    shocking = can_form_shocks(equations)
    refinement = Refinement(used, ends, SHOCK_POINTS if shocking else FEWEST_POINTS)
    equations = [closed_around(equation, refinement.periods) for equation in equations]
    notes = [*despiked, *refinement.notes]
    if run.sizes[time] == 1:
        notes += [f"The start has no {r}, so it is at rest." for r in rates if str(r) not in run]

    recorded = used[time].values
    stops = _stops(recorded, times)
    grid = Grid(refinement.axes, None, needed_variables(equations), ends)
    known = StartValues(recorded, refinement.values, grid, ends, fields, stops)

    def discretise(chosen: Sequence[Equation]) -> MethodOfLines:
        return MethodOfLines(compile_equations(term_table(chosen), grid.positions), grid, known)

    ode = discretise(equations)
    if reason := obstacle(ode):
        raise InputError(f"Cannot predict, as {reason}: fit an equation without that term.")
    if (posed := well_posed(equations, ode, discretise)) is None:
        raise InputError(f"{ILL_POSED} Fit an equation without the term that causes this.")
    notes += [TRIMMED] * (posed[1] is not ode)
    equations, ode = posed
    if shocking:
        ode = discretise(with_viscosity(equations, ode))
        notes.append(VISCOUS)

    periodic = all(pair[0] == PERIODIC for pair in ends.values())
    spectral = periodic and not inputs and not rates and _is_semilinear(equations)
    limit = Limit(WORK, stops[0], stops[-1])
    steps = _spectral_frames(equations, ode, limit) if spectral else _frames_by_lines(ode, limit)
    first = refinement.at_the_data(np.array([refinement.values[name][0] for name in fields]))
    outcome = np.full((len(times), *first.shape), np.nan, complex if ode.is_complex else float)
    outcome[times == stops[0]], reached = first, stops[0]
    try:
        for stop, frame in zip(track(stops[1:], "Predicting"), steps, strict=False):
            if stop in times:
                outcome[times == stop] = refinement.at_the_data(frame)
            reached = stop
    except Diverged:
        pass
    except TooLong as stopped:
        raise InputError(
            f"Predicting up to {time} = {times[-1]:.6g} takes too many steps: it was stopped at "
            f"{time} = {stopped.args[0]:.3g}. End it sooner with `t`, or start from a coarser grid."
        ) from None
    predicted = dict(zip(fields, outcome.swapaxes(0, 1), strict=True))
    met = {name: run[name].values for name in (*ends, *inputs)} | {time: times} | predicted
    notes += beyond_the_coefficients(equations, met)
    if reached < times[-1]:
        notes.append(f"The solution blows up after {time} = {reached:.4g}, and is NaN from there.")
    return predicted, notes


class StartValues:
    """The `KnownValues` of a prediction: the start, the inputs, and the edges that are given."""

    def __init__(
        self,
        recorded: np.ndarray,
        values: Mapping[str, np.ndarray],
        grid: Grid,
        ends: Ends,
        fields: Sequence[str],
        times: np.ndarray,
    ) -> None:
        self._data = Observations(recorded, values, grid)
        self.times, self.is_complex = times, self._data.is_complex
        self._values, self._fields, self._cells = values, fields, grid.fixed
        numbers, measured = np.full(grid.shape, np.nan), np.zeros(grid.shape, bool)
        for axis, pair in enumerate(ends.values()):
            for side, end in zip((0, -1), pair, strict=True):
                np.moveaxis(measured, axis, 0)[side] |= end == MEASURED
                if not isinstance(end, str):
                    np.moveaxis(numbers, axis, 0)[side] = end
        self._measured, numbers = measured.ravel()[grid.fixed], numbers.ravel()[grid.fixed]
        self._held = {
            name: np.where(np.isnan(numbers), values[name][0].ravel()[grid.fixed], numbers)
            for name in fields
        }

    def everywhere(self, variable: Variable, time: float) -> np.ndarray:
        if variable.name not in self._fields:
            return self._data.everywhere(variable, time)
        if str(variable) in self._values:
            return self._values[str(variable)][0].ravel()
        return self._data.everywhere(variable, self.times[0])

    def on_boundary(self, variable: Variable, time: float) -> np.ndarray:
        held = self._held[variable.name] * (not variable.derivative)
        if not self._measured.any():
            return held
        return np.where(self._measured, self._data.on_boundary(variable, time), held)


def _frames(
    run: xr.Dataset, end: float, inputs: Sequence[str], measured: bool, needs_rates: bool
) -> slice:
    """The frames of the run that the prediction needs."""
    time = dims(run)[0]
    recorded = run[time].values
    changing = [name for name in inputs if (run[name] != run[name][0]).any()]
    if not (measured or changing):
        return slice(RATE_FRAMES if needs_rates else 1)
    if end > recorded[-1] + 1e-6 * np.ptp(recorded):
        raise InputError(
            f"The prediction needs {'the measured edges' if measured else changing[0]} up to "
            f"{time} = {end:.6g}, but the data ends at {recorded[-1]:.6g}: end it sooner, or give "
            "the whole record as the start."
        )
    return slice(int(np.searchsorted(recorded, end)) + RATE_FRAMES)


def _stops(recorded: np.ndarray, times: np.ndarray) -> np.ndarray:
    """The start and the wanted times, and enough others that no step passes over a frame."""
    others = [np.linspace(recorded[0], times[-1], STOPS), recorded[recorded < times[-1]]]
    extra = max([times, *others], key=len)
    return np.unique(np.concatenate([recorded[:1], times, extra]))


def _is_semilinear(equations: Sequence[Equation]) -> bool:
    """Whether the highest derivatives are linear in their own field, and of second order or more.

    Then the stiff part is diagonal in Fourier space, and no shocks form.
    """
    if any(equation.lhs.name in other.grid for equation in equations for other in equations):
        return False
    orders = {True: 0, False: 0}
    for equation in equations:
        for term in equation.coefficients:
            for v in term.variables:
                linear = term == Term.of(v) and v.name == equation.lhs.name
                orders[linear] = max(orders[linear], len(v.derivative))
    return orders[True] > max(orders[False], 1)


def _spectral_frames(
    equations: Sequence[Equation], ode: MethodOfLines, limit: Limit
) -> Iterator[np.ndarray]:
    axes = ode.grid.axes
    positions = dict(zip(axes, np.ix_(*axes.values()), strict=True))
    periods = {dim: len(points) * spacing(points) for dim, points in axes.items()}
    start = ode.fields(ode.reference(ode.times[0])).reshape(-1, *ode.grid.shape)
    system = compile_equations(term_table(equations), positions)
    count = partial(limit.spend, 12 * (start.size + CALL_OVERHEAD))
    return adaptive(Spectral(system, periods, start, ode.times, {}), TOLERANCE, count)


def _frames_by_lines(ode: MethodOfLines, limit: Limit) -> Iterator[np.ndarray]:
    steps = forecast(ode, 0, limit, tolerance=TOLERANCE, leash=np.inf)
    for time, inside in zip(ode.times[1:], steps, strict=False):
        yield ode.whole_fields(time, inside).reshape(-1, *ode.grid.shape)
