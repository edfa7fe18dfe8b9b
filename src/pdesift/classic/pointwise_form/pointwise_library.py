"""The pointwise library. It holds the factors of its terms, and solvers form the products."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr

from pdesift.core.parsing import parse_term
from pdesift.core.search import Candidates
from pdesift.core.storage import record, recorded
from pdesift.core.terms import Term, Variable


@dataclass
class Sample:
    """One run's factors, each as a matrix of the same chosen times by the same chosen places."""

    factors: dict[Variable, np.ndarray]
    # Each row's time, and each column's position along every space axis.
    coordinates: dict[str, np.ndarray]


@dataclass
class PointwiseLibrary:
    samples: list[Sample]
    plans: list[Candidates[Term]]
    fields: list[str]
    dims: list[str]
    vary: str | None
    notes: list[str]
    # What the cleaner and the derivatives have to report, for the result's diagnostics.
    diagnostics: dict[str, Any]

    def to_dataset(self) -> xr.Dataset:
        # Users' names go into attributes: netCDF does not allow every character in its own.
        arrays: dict[str, Any] = {}
        for run, sample in enumerate(self.samples):
            axes = (f"run{run}_time", f"run{run}_place")
            for index, (variable, values) in enumerate(sample.factors.items()):
                label = {"run": run, "factor": json.dumps([variable.name, variable.derivative])}
                arrays[f"run{run}_factor{index}"] = (axes, values, label)
            for index, dim in enumerate(self.dims):
                label = {"run": run, "coordinate": dim}
                arrays[f"run{run}_axis{index}"] = (axes[index > 0], sample.coordinates[dim], label)
        plans = [
            [str(plan.lhs), [*map(str, plan.terms)], [*map(str, plan.forced)]]
            for plan in self.plans
        ]
        plain = {key: getattr(self, key) for key in _PLAIN}
        return record(xr.Dataset(arrays), "pointwise", runs=len(self.samples), plans=plans, **plain)

    @staticmethod
    def from_dataset(library: xr.Dataset) -> "PointwiseLibrary":
        about = recorded(library, "pointwise")
        samples = [Sample({}, {}) for _ in range(about["runs"])]
        for array in library.data_vars.values():
            sample = samples[array.attrs["run"]]
            if "factor" in array.attrs:
                sample.factors[Variable(*json.loads(array.attrs["factor"]))] = array.values
            else:
                sample.coordinates[array.attrs["coordinate"]] = array.values

        def parsed(texts: Sequence[str]) -> tuple[Term, ...]:
            return tuple(parse_term(text, about["fields"], about["dims"]) for text in texts)

        plans = [
            Candidates(min(parsed([lhs])[0].variables, key=str), parsed(terms), parsed(forced))
            for lhs, terms, forced in about["plans"]
        ]
        return PointwiseLibrary(samples, plans, **{key: about[key] for key in _PLAIN})


_PLAIN = ("fields", "dims", "vary", "notes", "diagnostics")
