"""The table of scores: one row per stored result."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from pdesift.core.storage import read_result
from pdesift.models.definition import Model
from workflow.lib.scoring import score


def score_table(trials: Iterable[Mapping[str, Any]], models: Mapping[str, Model]) -> pd.DataFrame:
    """Each trial's own entries, which name its `model` and its `result` file, and its scores."""
    rows = []
    for trial in trials:
        result = read_result(trial["result"])
        rows.append(
            {
                **trial,
                **score(result, models[trial["model"]])._asdict(),
                "status": result.status,
                "terms": " ".join(str(t) for e in result.equations for t in e.coefficients),
                "converged": result.diagnostics.get("converged"),
                "iterations": result.diagnostics.get("iterations"),
                "cpu_seconds": round(
                    sum(result.diagnostics["workflow"]["cpu_seconds"].values()), 3
                ),
            }
        )
    table = pd.DataFrame(rows).astype({"iterations": "Int64"})
    return table.assign(result=table.pop("result"))
