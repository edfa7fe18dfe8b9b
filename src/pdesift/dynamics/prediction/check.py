"""Integrate equations forward from the data, and say how well they predict it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import xarray as xr

from pdesift.core.dates import span_text, value_text
from pdesift.core.result import Equation
from pdesift.core.runs import scalars
from pdesift.dynamics.coefficients import beyond_the_coefficients, with_scalars
from pdesift.dynamics.grid import Grid
from pdesift.dynamics.method_of_lines import MethodOfLines
from pdesift.dynamics.prediction.forecasting import Forecast, forecast_run
from pdesift.dynamics.prediction.observations import Observations
from pdesift.dynamics.prediction.stepping import Budget
from pdesift.dynamics.prediction.symbol import ILL_POSED, TRIMMED, obstacle, well_posed
from pdesift.dynamics.prediction.window import Unpredictable, Window, window_of
from pdesift.dynamics.system import compile_equations, needed_variables, term_table

# From best to worst. Several runs get the worst of those that could be judged.
STATUSES = ("not_checked", "inconclusive", "good", "approximate", "poor", "diverged", "ill_posed")
# The largest error, beyond what noise explains, as a share of the error of predicting no change.
GOOD, APPROXIMATE = 0.05, 0.2
# Noise explains an error of up to this many times the distance between the two forecasts.
NOISE_MARGIN = 1.5
# The work of one check, in the units of `stepping`: some ten seconds.
WORK = 2.5e8
MOST_RUNS = 4


@dataclass
class RunCheck:
    """The outcome on one run. docs/usage.md defines the entries of `measures`."""

    status: str
    message: str
    measures: dict[str, Any] = field(default_factory=dict)
    # By field, over the window: the smoothed data, the forecast and the equation's residual.
    data: dict[str, xr.DataArray] = field(default_factory=dict, repr=False)
    predicted: dict[str, xr.DataArray] = field(default_factory=dict, repr=False)
    residual: dict[str, xr.DataArray] = field(default_factory=dict, repr=False)
    # The field that stood in for sparse samples.
    reconstruction: xr.Dataset | None = field(default=None, repr=False)


@dataclass(repr=False)
class Check:
    status: str
    message: str
    runs: list[RunCheck]

    @property
    def failed(self) -> bool:
        return STATUSES.index(self.status) >= STATUSES.index("poor")

    def to_dict(self) -> dict[str, Any]:
        runs = [{"status": r.status, "message": r.message, **r.measures} for r in self.runs]
        return {"status": self.status, "message": self.message, "runs": runs}

    @staticmethod
    def from_dict(record: dict[str, Any]) -> "Check":
        runs = [RunCheck(r.pop("status"), r.pop("message"), r) for r in map(dict, record["runs"])]
        return Check(record["status"], record["message"], runs)

    def __repr__(self) -> str:
        return self.message


def check(equations: Sequence[Equation], runs: Sequence[xr.Dataset]) -> Check:
    """Predict each cleaned run from its first frame, with its own edges as boundary values."""
    chosen = runs[:MOST_RUNS]
    # Wrong equations overflow, and that is an outcome.
    with np.errstate(all="ignore"):
        outcomes = [_check_run(equations, run, Budget(WORK / len(chosen))) for run in chosen]
    worst = max(outcomes, key=lambda r: (STATUSES.index(r.status), r.measures.get("error") or 0))
    message = worst.message
    if len(runs) > 1:
        number = next(n for n, outcome in enumerate(outcomes, 1) if outcome is worst)
        which = f"the first {len(chosen)}" if len(runs) > len(chosen) else f"the {len(runs)}"
        message += f" This is run {number}, the worst of {which} runs."
    return Check(worst.status, message, outcomes)


def _check_run(equations: Sequence[Equation], run: xr.Dataset, budget: Budget) -> RunCheck:
    equations = with_scalars(equations, scalars(run))
    try:
        window = window_of(run, equations)
        space = dict(list(window.axes.items())[1:])
        grid = Grid(space, window.domain, needed_variables(equations))
        if not grid.free.size:
            raise Unpredictable("no cell is far enough from the edges and masks")
    except Unpredictable as reason:
        return RunCheck("not_checked", f"Not checked: {reason}.")

    ode = _discretise(equations, window, grid)
    names = [equation.lhs.name for equation in equations]
    residuals = np.array([_residuals(equations, ode, time) for time in ode.times])
    outcome = _predict(equations, ode, window, run[ode.system.time], budget)
    outcome.residual = _arrays(names, residuals, range(len(residuals)), window, grid)
    outcome.data = {
        name: xr.DataArray(window.values[name], window.axes, list(window.axes)).where(
            window.measured
        )
        for name in names
    }
    for arrays in (outcome.data, outcome.predicted, outcome.residual):
        for array in arrays.values():
            for dim in window.axes:
                array[dim].attrs = run[dim].attrs
    for name in outcome.data:
        outcome.data[name].attrs = run[name].attrs
    outcome.measures["window"] = {d: [float(p[0]), float(p[-1])] for d, p in window.axes.items()}
    # The rarest values of a field are extremes of the noise, which no fit covers.
    usual = {name: np.quantile(v.real, [0.01, 0.99]) for name, v in window.values.items()}
    outcome.message = " ".join([outcome.message, *beyond_the_coefficients(equations, usual)])
    if window.cropped:
        spans = ", ".join(
            f"{d} from {span_text(p[0], p[-1], run[d])}"
            for d, p in window.axes.items()
            if np.ptp(p) < np.ptp(run[d].values)
        )
        outcome.message += f" The data is large, so the check covers only {spans}."
    return outcome


def _discretise(equations: Sequence[Equation], window: Window, grid: Grid) -> MethodOfLines:
    system = compile_equations(term_table(equations), grid.positions)
    return MethodOfLines(system, grid, Observations(window.axes[system.time], window.values, grid))


def _residuals(equations: Sequence[Equation], ode: MethodOfLines, time: float) -> np.ndarray:
    """Return each equation's left-hand side minus its right-hand side, both from the data."""
    left = np.array([ode.known.everywhere(e.lhs, time)[ode.grid.free] for e in equations])
    # An equation gives the rate of the last state variable of its field.
    rows = [ode.system.field_rows[e.lhs.name] + len(e.lhs.derivative) - 1 for e in equations]
    return left - ode.undamped_reference_rates(time)[rows]


def _predict(
    equations: Sequence[Equation],
    ode: MethodOfLines,
    window: Window,
    time: xr.DataArray,
    budget: Budget,
) -> RunCheck:
    if reason := obstacle(ode):
        return RunCheck("not_checked", f"Not checked: {reason}.")
    grid = ode.grid
    posed = well_posed(equations, ode, lambda chosen: _discretise(chosen, window, grid))
    if posed is None:
        return RunCheck("ill_posed", ILL_POSED)
    caveat = "" if posed[1] is ode else f" {TRIMMED}"
    equations, ode = posed
    perturbed = _discretise(equations, window.perturbed(), ode.grid)
    forecast = forecast_run(ode, perturbed, window, budget)
    outcome = _judge(forecast, time, ode.times)
    if forecast.frames:
        names = list(ode.system.field_rows)
        fields = np.array(forecast.fields)
        outcome.predicted = _arrays(names, fields, forecast.frames, window, ode.grid)
    return replace(outcome, message=outcome.message + caveat)


def _judge(forecast: Forecast, time: xr.DataArray, times: np.ndarray) -> RunCheck:
    def at(frame: int | None) -> float | None:
        return None if frame is None else float(times[frame])

    def when(frame: int) -> str:
        return f"{time.name} = {value_text(times[frame], time)}"

    error, baseline, noise_error = map(
        _rms, (forecast.error, forecast.baseline, forecast.noise_error)
    )
    # Frame by frame, so that a large noise error late on does not excuse an early error.
    from_noise = _rms(np.minimum(forecast.error, NOISE_MARGIN * np.array(forecast.noise_error)))
    ratio = float(np.sqrt(max(0, error**2 - from_noise**2)) / baseline) if baseline else None
    end = forecast.frames[-1] if forecast.frames else forecast.starts[0]
    failed = forecast.lost or forecast.diverged
    measures = {
        "error": error,
        "no_change_error": baseline,
        "noise_error": noise_error,
        "relative_error": ratio,
        "horizon": float(times[failed - 1 if failed else end] - times[forecast.starts[0]]),
        "starts": [at(frame) for frame in forecast.starts],
        "end": at(end),
        "diverged_at": at(forecast.diverged),
        "history": {
            "time": [at(frame) for frame in forecast.frames],
            "error": forecast.error,
            "no_change_error": forecast.baseline,
            "noise_error": forecast.noise_error,
        },
    }
    if forecast.diverged:
        begin, blown = when(forecast.starts[0]), when(forecast.diverged)
        message = f"Diverges: integrated from {begin}, the solution blows up before {blown}."
        return RunCheck("diverged", message, measures)
    if not forecast.frames:
        message = "Not checked: the equation is too stiff to integrate in a bounded time."
        return RunCheck("not_checked", message, measures)

    if ratio is not None and ratio > APPROXIMATE and error > 2 * from_noise:
        status, verdict = "poor", "Predicts poorly"
    elif ratio is None or from_noise > 0.5 * baseline:
        status, verdict = (
            "inconclusive",
            "Inconclusive, as the data changes little beside its noise",
        )
    elif ratio > GOOD:
        status, verdict = "approximate", "Predicts approximately"
    else:
        status, verdict = "good", "Predicts well"
    span = f"{time.name} = {span_text(times[forecast.starts[0]], times[end], time)}"
    message = (
        f"{verdict}: from {span} the error is {_percent(error)} of the data's "
        f"standard deviation, against {_percent(baseline)} for predicting no change."
    )
    if from_noise > 0.3 * error and error > 0.01:
        message += f" Noise and rounding alone could cause {_percent(from_noise)}."
    if failed:
        message += f" The forecast holds up to {when(failed - 1)}."
    if restarts := len(forecast.starts) - 1:
        message += (
            " The equation amplifies small errors, as chaos does, so the forecast was restarted "
            f"from the data {'once' if restarts == 1 else f'{restarts} times'}."
        )
    if end < len(times) - 1:
        message += " It ends early to bound the run time."
    return RunCheck(status, message, measures)


def _rms(errors: Any) -> float:
    return float(np.sqrt(np.mean(np.square(errors)))) if len(errors) else 0.0


def _percent(share: float) -> str:
    return np.format_float_positional(100 * share, 2, fractional=False, trim="-") + "%"


def _arrays(
    names: list[str], rows: np.ndarray, frames: Sequence[int], window: Window, grid: Grid
) -> dict[str, xr.DataArray]:
    """Values by frame, field and free cell, as fields on the window with NaN elsewhere."""
    shape = window.measured.shape
    whole = np.full((len(names), shape[0], window.domain.size), np.nan, rows.dtype)
    whole[:, np.array(frames)[:, None], grid.free] = rows.swapaxes(0, 1)
    return {
        name: xr.DataArray(values.reshape(shape), window.axes, list(window.axes))
        for name, values in zip(names, whole, strict=True)
    }
