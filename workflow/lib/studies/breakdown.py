"""Where a method breaks down: its score as one kind of corruption grows."""

import time
from collections.abc import Mapping
from typing import Any

import pandas as pd
import xarray as xr

from pdesift.core.search import Search
from pdesift.dynamics.simulation.corruption import corrupt
from pdesift.models.definition import Model
from pdesift.pipeline import Pipeline
from workflow.lib.scoring import score
from workflow.lib.studies.in_memory import run_trial


def breakdown(
    run: xr.Dataset,
    model: Model,
    sweeps: Mapping[str, Mapping[str, Any]],
    *,
    seed: int,
    pipeline: Pipeline,
    search: Search,
) -> pd.DataFrame:
    """A row per level of each sweep.

    A sweep is named after an argument of `corrupt`. It has that argument's `levels`, and may hold
    others `fixed`.
    """
    rows = []
    for argument, sweep in sweeps.items():
        for level in sweep["levels"]:
            corrupted = corrupt(run, seed=seed, **{**sweep.get("fixed", {}), argument: level})
            start = time.process_time()
            result = run_trial(pipeline, corrupted, search)
            scores = {**score(result, model)._asdict(), "status": result.status}
            cost = {"cpu_seconds": round(time.process_time() - start, 3)}
            rows.append({"sweep": argument, "level": level, **scores, **cost})
    return pd.DataFrame(rows)
