"""What is kept of a trial: its labels and settings, its score, and the method's result."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from pdesift.core.errors import InputError
from pdesift.core.result import Result
from pdesift.core.storage import PathLike, write_text
from pdesift.models.definition import Model, Table
from pdesift.report.notation import TEXT
from workflow.lib.scoring import score

Record = dict[str, Any]

LABELS = ("study", "example", "noise_percent", "method", "seed")
SCORES = ("right_terms", "error_percent", "error_std_percent", "status")
# Labels that only some studies have.
DETAILS = ("variant", "outliers", "shape", "points_x", "points_t", "width", "steps")


def scored(
    labels: Mapping[str, Any], outcome: Result | InputError, truth: Model | Table, seconds: float
) -> Record:
    record = {**labels, "cpu_seconds": round(seconds, 3)}
    if isinstance(outcome, InputError):
        return record | {"right_terms": False, "status": "refused", "notes": str(outcome)}
    right, error, deviation, _ = score(outcome, truth)
    count = sum(len(equation.coefficients) for equation in outcome.equations)
    return record | {
        "right_terms": right,
        "error_percent": error,
        "error_std_percent": deviation if count > 1 else None,
        "status": outcome.status,
        "equation": "; ".join(map(TEXT.equation, outcome.equations)),
        "notes": " ".join(outcome.notes),
        "result": outcome.to_dict(),
    }


def write_records(records: Iterable[Record], path: PathLike) -> None:
    write_text(json.dumps(list(records)), path)


def read_records(paths: Iterable[PathLike]) -> pd.DataFrame:
    """A row per record. The column `result` holds `Result` objects, or None after a refusal."""
    records = [record for path in paths for record in json.loads(Path(path).read_bytes())]
    columns = [*LABELS, *SCORES, *DETAILS, "cpu_seconds", "equation", "notes"]
    table = pd.DataFrame(records).reindex(columns=columns)
    counts = dict.fromkeys(("points_x", "points_t", "steps"), "Int64")
    table = table.astype(counts | dict.fromkeys(("error_std_percent", "width"), "float"))
    results = [Result.from_dict(r["result"]) if "result" in r else None for r in records]
    return table.assign(result=results)
