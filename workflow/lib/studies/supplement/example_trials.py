"""Run and score the trials of one example."""

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import xarray as xr

from pdesift.core.errors import InputError
from pdesift.core.result import Result
from pdesift.core.runs import dims
from pdesift.core.search import Search
from pdesift.dynamics.simulation.corruption import corrupt
from pdesift.models.definition import Model, Table
from pdesift.pipeline import Pipeline
from workflow.lib.studies.supplement.records import Record, scored


def run_trials(
    runs: Sequence[xr.Dataset],
    truth: Model | Table,
    trials: Iterable[Mapping[str, Any]],
    window: Mapping[str, Sequence[float]] | None = None,
) -> Iterator[Record]:
    """A record per trial. Methods see the runs only inside `window`, a span by axis."""
    runs = [run.sel({dim: slice(*span) for dim, span in (window or {}).items()}) for run in runs]
    for trial in trials:
        damage = {"noise": trial["noise_percent"] / 100, "outliers": trial["outliers"]}
        coarse = (_coarsened(run, trial["grid"]) for run in runs)
        data = [corrupt(run, seed=trial["seed"], inputs=True, **damage) for run in coarse]
        search, start = Search(**trial["search"]), time.process_time()
        outcome: Result | InputError
        try:
            outcome = Pipeline(trial["method"], trial["settings"]).run(data, search)[0]
        except InputError as refusal:
            # Finding the coarsest grid that a method takes is what a study of grids is for.
            if not trial["grid"]:
                raise
            outcome = refusal
        labels = {key: value for key, value in trial.items() if key != "grid"}
        points = {f"points_{dim}": count for dim, count in trial["grid"].items()}
        shape = {"shape": " x ".join(str(data[0].sizes[dim]) for dim in dims(data[0]))}
        yield scored(labels | points | shape, outcome, truth, time.process_time() - start)


def _coarsened(run: xr.Dataset, points: Mapping[str, int]) -> xr.Dataset:
    for dim, count in points.items():
        if dim not in run.sizes or run.sizes[dim] % count:
            raise InputError(f"A grid of {count} points along {dim} must divide the simulated one.")
    return run.isel({dim: slice(None, None, run.sizes[dim] // n) for dim, n in points.items()})
