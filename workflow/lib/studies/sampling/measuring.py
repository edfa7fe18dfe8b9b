"""What an experiment with few sensors, few frames or scattered probes would see of a run."""

from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from pdesift.core.runs import dims
from pdesift.dynamics.simulation.corruption import corrupt


def measure(
    run: xr.Dataset,
    *,
    seed: int,
    points: int | None = None,
    sensors: int | None = None,
    frames: int | None = None,
    **corruption: Any,
) -> xr.Dataset | pd.DataFrame:
    """Evenly spaced `frames` and `sensors`, or a table of `points` random cells, or the whole grid.

    The run is corrupted first, so that sizes are in standard deviations of the whole field.
    """
    time, across, *_ = dims(run)
    run = corrupt(run, seed=seed, **corruption).drop_attrs()
    if frames:
        run = run.isel({time: _evenly(frames, run.sizes[time])})
    if sensors:
        # The models are periodic, so sensors at both ends would measure the same.
        run = run.isel({across: _evenly(sensors + 2, run.sizes[across])[1:-1]})
    return run.to_dataframe().sample(points, random_state=seed).reset_index() if points else run


def _evenly(count: int, length: int) -> np.ndarray:
    return np.linspace(0, length - 1, count).round().astype(int)
