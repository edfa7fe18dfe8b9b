"""The three stages in a row, on tidy runs: denoise, build the library, regress."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import xarray as xr

from pdesift.core.errors import InputError
from pdesift.core.progress import stage, track
from pdesift.core.result import Result
from pdesift.core.search import Search
from pdesift.methods import METHODS
from pdesift.sift.judging import judge
from pdesift.sift.outliers.artefacts import without_artefacts
from pdesift.sift.second_opinion import second_opinion
from pdesift.sift.widening.doubts import with_doubt_of_series
from pdesift.sift.widening.search import widen
from pdesift.sift.widening.standing import is_far_better, ranks
from pdesift.stages import STAGES, build_library, denoise, regress

# Options by stage ("denoise", "library", "regress"). The keys `cleaner`, `form` and `solver`
# replace the method's own choice of module.
Settings = Mapping[str, Mapping[str, Any]]


def stage_options(method: str, settings: Settings | None = None) -> dict[str, dict[str, Any]]:
    """The keyword arguments of each stage function."""
    if method not in METHODS:
        raise InputError(f"Unknown method {method!r}: choose one of {', '.join(METHODS)}.")
    if unknown := set(settings or {}) - set(STAGES):
        raise InputError(f"Unknown stage {unknown.pop()!r}: choose from {', '.join(STAGES)}.")
    return {
        name: {own.key: getattr(METHODS[method], own.key), **(settings or {}).get(name, {})}
        for name, own in STAGES.items()
    }


class Pipeline:
    """A method with its settings."""

    def __init__(self, method: str, settings: Settings | None = None) -> None:
        self.method, self.options = method, stage_options(method, settings)

    def run(self, runs: Sequence[xr.Dataset], search: Search) -> tuple[Result, list[xr.Dataset]]:
        """The result, and the cleaned runs that it was fitted to."""
        cleaned = self.clean(runs)
        return self.follow_up(self.solve(cleaned, search), runs, cleaned, search), cleaned

    def clean(self, runs: Sequence[xr.Dataset]) -> list[xr.Dataset]:
        return [denoise(run, **self.options["denoise"]) for run in track(runs, "Cleaning")]

    def solve(self, cleaned: Sequence[xr.Dataset], search: Search) -> Result:
        with stage("Choosing the terms"):
            library = build_library(cleaned, search, **self.options["library"])
            return replace(regress(library, **self.options["regress"]), method=self.method)

    def follow_up(
        self,
        result: Result,
        runs: Sequence[xr.Dataset],
        cleaned: Sequence[xr.Dataset],
        search: Search,
    ) -> Result:
        """Judge another method's answer. Try to better that of the weak form."""
        if result.estimator is None:
            if self.options["regress"].get("min_explained") != 0:
                with stage("Judging the equation"):
                    judge(result, runs, search)
            return result
        if result.estimator != "weak_form":
            return with_doubt_of_series(result, search)
        plain, result = result, widen(result, cleaned, search)
        if result.status == "approximate" or (ranks(plain).any() and result.status != "found"):
            result = self._beside_artefacts(result, cleaned, search)
        if search.vary or self.options["library"]["form"] != "auto":
            return result
        return second_opinion(plain, result, cleaned, partial(self._jointly, cleaned, search))

    def _beside_artefacts(
        self, result: Result, cleaned: Sequence[xr.Dataset], search: Search
    ) -> Result:
        """The answer for a field whose sharp parts are smoothed over, if that is far better."""
        if not (refilled := without_artefacts(cleaned)):
            return result
        try:
            other = widen(self.solve(refilled.runs, search), refilled.runs, search, varying=False)
        except InputError:  # The smooth field can leave the domain of a function.
            return result
        if not is_far_better(other, result):
            return result
        other.notes = [*refilled.notes, *other.notes]
        other.doubt("it does not hold in the cells that were smoothed over")
        return other

    def _jointly(self, cleaned: Sequence[xr.Dataset], search: Search) -> Result:
        brief = self.options | {"library": {"form": "joint", "thorough": False}}
        return with_doubt_of_series(Pipeline(self.method, brief).solve(cleaned, search), search)
