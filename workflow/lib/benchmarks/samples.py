"""`discover` and `fit` on scattered samples, through the API, the command line and the workflow."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from pdesift.api.discovery import discover
from pdesift.api.fitting import fit
from pdesift.core import storage
from pdesift.dynamics.simulation.simulate import simulate
from pdesift.models.definition import Model
from workflow.lib.benchmarks import datasets
from workflow.lib.benchmarks.fields import FIELDS
from workflow.lib.benchmarks.meters import Row, commanded, timed, verdict
from workflow.lib.studies.sampling.measuring import measure


def time_samples(
    counts: Mapping[str, Sequence[int]], corruption: Mapping[str, Any], snakefile: Path, work: Path
) -> Iterator[Row]:
    """The API gets every count, the command line each field's largest, the workflow the first's."""
    for index, (field, own) in enumerate(counts.items()):
        model, path = FIELDS[field], work / f"{field}.csv"
        draw = partial(measure, simulate(model), seed=0, **corruption)
        if index == 0:
            fit(draw(points=100), equation_of(model))  # Imports are not measured.
        for count in sorted(own):
            table, case = draw(points=count), {"field": field, "samples": count}
            yield from (case | row for row in _through_api(table, model))
        pd.DataFrame(table).to_csv(path, index=False)
        yield from (case | row for row in _through_command_line(path, model))
        if index == 0:
            yield case | _through_workflow(path, model, snakefile, work)


def equation_of(model: Model) -> str:
    """With a parameter for each coefficient."""
    ((lhs, terms),) = model.equations.items()
    return f"{lhs} = " + " + ".join(f"c{index}*{term}" for index, term in enumerate(terms))


def _through_api(table: Any, model: Model) -> Iterator[Row]:
    calls = {"discover": partial(discover, table), "fit": partial(fit, table, equation_of(model))}
    for name, call in calls.items():
        result, seconds = timed(call)
        yield {"call": name, "route": "API", "cpu_seconds": seconds} | verdict(result, model)


def _through_command_line(path: Path, model: Model) -> Iterator[Row]:
    for name, options in {"discover": [], "fit": ["--equation", equation_of(model)]}.items():
        yield {"call": name, "route": "command line"} | commanded(name, path, model, *options)


def _through_workflow(path: Path, model: Model, snakefile: Path, work: Path) -> Row:
    target = datasets.fit_file("samples", "sift")
    datasets.build({"samples": {"files": str(path.resolve())}}, [target], snakefile, work)
    cost = datasets.cost_of_fit(work, "samples", "sift")
    found = verdict(storage.read_result(work / target), model)
    return {"call": "discover", "route": "workflow"} | cost | found
