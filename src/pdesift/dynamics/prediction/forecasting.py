"""Forecast one run and measure the error, in a way that is fair to chaos and to noise.

Beside the forecast runs a *twin*, from data that differs by as much as the noise leaves in doubt.
Their distance is the error that even the true equation would make. When that distance has grown
to explain a lost forecast, the forecast starts again from the data; otherwise the loss stands.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from pdesift.core.progress import track
from pdesift.dynamics.prediction.dynamics import Dynamics
from pdesift.dynamics.prediction.stepping import Budget, Diverged, forecast
from pdesift.dynamics.prediction.window import Window

# A forecast is lost at this error, in standard deviations, or at four times the start's doubt.
LOST = 0.2
# The twin explains the loss if it has drifted this share as far, provided that the equation
# amplifies errors: the drift has grown by this factor since the first third of a forecast.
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
    # The distance of the twin.
    doubt: list[float] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    # The first frame at which the forecast was lost, and the one that it blew up before.
    lost: int | None = None
    diverged: int | None = None


def follow(dynamics: Dynamics, twin: Dynamics, window: Window, budget: Budget) -> Forecast:
    count, free = len(dynamics.times), dynamics.grid.free
    names = [equation.lhs.name for equation in dynamics.equations]
    data = np.stack([window.values[name].reshape(count, -1)[:, free] for name in names], axis=1)
    measured = window.measured.reshape(count, -1)[:, free]
    spread = data.std(axis=(0, 2))[:, None]
    spread[spread == 0] = 1

    def distance(one: np.ndarray, other: np.ndarray, frame: int) -> float:
        squares = np.abs((one - other) / spread)[:, measured[frame]] ** 2
        return float(np.sqrt(squares.mean())) if squares.size else 0.0

    record = Forecast()
    first = int(START_MARGIN * count) if window.noisy or len(dynamics.levels) > len(names) else 0
    restart = True
    for frame in track(range(first + 1, count), "Checking"):
        if restart:
            start, restart, blamed = frame - 1, False, False
            record.starts.append(start)
            own, other = forecast(dynamics, start, budget), _endless(forecast(twin, start, budget))
            drift = [distance(twin.fields(twin.observed(twin.times[start])), data[start], start)]
        try:
            predicted = next(own)
        except StopIteration:
            break
        except Diverged:
            record.diverged = frame
            break
        error = distance(predicted, data[frame], frame)
        if not blamed:
            neighbour = next(other)
            drift.append(drift[-1] if neighbour is None else distance(predicted, neighbour, frame))
            if error > max(LOST, 4 * drift[0]):
                record.lost = record.lost or frame
                early = max(drift[: 1 + len(drift) // 3])
                amplifies = len(record.starts) > 1 or drift[-1] > DRIFT_GROWTH * early
                restart = amplifies and drift[-1] > EXPLAINED_SHARE * error
                blamed = not restart
        record.frames.append(frame)
        record.fields.append(predicted)
        record.error.append(error)
        record.baseline.append(distance(data[start], data[frame], frame))
        record.doubt.append(drift[-1])
    return record


def _endless(frames: Iterator[np.ndarray]) -> Iterator[np.ndarray | None]:
    """The twin may blow up or run out of budget first; its last distance then stands."""
    with suppress(Diverged):
        yield from frames
    while True:
        yield None
