"""Forecast one run and measure the error, in a way that is fair to chaos and to noise.

A second, perturbed forecast starts from data that differs by as much as the noise left in it. The
distance between the two is the error that even the true equation would make. If the forecast
loses the data and that distance has grown enough to explain it, both restart from the data.
Otherwise the error counts against the equation.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from pdesift.core.progress import track
from pdesift.dynamics.method_of_lines import MethodOfLines
from pdesift.dynamics.prediction.stepping import Budget, Diverged, forecast
from pdesift.dynamics.prediction.window import Window

# A forecast is lost at this error, in standard deviations, or at four times the start's noise.
LOST = 0.2
# Noise explains the loss if the perturbed forecast has drifted this share as far, provided that
# the drift has grown by this factor since the first third of the forecast, as it does in chaos.
EXPLAINED_SHARE = 0.2
DRIFT_GROWTH = 1.5
# Smoothing and rates are one-sided at the first frames, and poor: this share of them is skipped.
START_MARGIN = 0.05


@dataclass
class Forecast:
    """Per frame: root mean squares over the free cells, in the fields' standard deviations."""

    frames: list[int] = field(default_factory=list)
    fields: list[np.ndarray] = field(default_factory=list)
    error: list[float] = field(default_factory=list)
    # The error of predicting no change since the last start.
    baseline: list[float] = field(default_factory=list)
    # The distance to the perturbed forecast.
    noise_error: list[float] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    # The first frame at which the forecast was lost, and the first one after it blew up.
    lost: int | None = None
    diverged: int | None = None


def forecast_run(
    ode: MethodOfLines, perturbed: MethodOfLines, window: Window, budget: Budget
) -> Forecast:
    count, free = len(ode.times), ode.grid.free
    names = list(ode.system.field_rows)
    data = np.stack([window.values[name].reshape(count, -1)[:, free] for name in names], axis=1)
    measured = window.measured.reshape(count, -1)[:, free]
    spread = data.std(axis=(0, 2))[:, None]
    spread[spread == 0] = 1

    def distance(one: np.ndarray, other: np.ndarray, frame: int) -> float:
        squares = np.abs((one - other) / spread)[:, measured[frame]] ** 2
        return float(np.sqrt(squares.mean())) if squares.size else 0.0

    record = Forecast()
    first = int(START_MARGIN * count) if window.noisy or len(ode.system.state) > len(names) else 0
    restart = True
    for frame in track(range(first + 1, count), "Checking"):
        if restart:
            start, restart, equation_at_fault = frame - 1, False, False
            record.starts.append(start)
            own, other = (
                forecast(ode, start, budget),
                _then_none(forecast(perturbed, start, budget)),
            )
            drift = [
                distance(
                    perturbed.fields(perturbed.reference(perturbed.times[start])),
                    data[start],
                    start,
                )
            ]
        try:
            predicted = next(own)
        except StopIteration:
            break
        except Diverged:
            record.diverged = frame
            break
        error = distance(predicted, data[frame], frame)
        if not equation_at_fault:
            nearby = next(other)
            drift.append(drift[-1] if nearby is None else distance(predicted, nearby, frame))
            if error > max(LOST, 4 * drift[0]):
                record.lost = record.lost or frame
                early = max(drift[: 1 + len(drift) // 3])
                amplifies = len(record.starts) > 1 or drift[-1] > DRIFT_GROWTH * early
                restart = amplifies and drift[-1] > EXPLAINED_SHARE * error
                equation_at_fault = not restart
        record.frames.append(frame)
        record.fields.append(predicted)
        record.error.append(error)
        record.baseline.append(distance(data[start], data[frame], frame))
        record.noise_error.append(drift[-1])
    return record


def _then_none(frames: Iterator[np.ndarray]) -> Iterator[np.ndarray | None]:
    """Yield the frames, then None for ever: the perturbed forecast may be the first to end."""
    with suppress(Diverged):
        yield from frames
    while True:
        yield None
