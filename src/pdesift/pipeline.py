"""The three stages in a row, on tidy runs: denoise, build the library, regress."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import xarray as xr

from pdesift.core.errors import InputError
from pdesift.core.result import STATUSES, Equation, Result
from pdesift.core.search import Search
from pdesift.core.terms import Variable
from pdesift.methods import METHODS
from pdesift.sift.judging import judge
from pdesift.sift.repair import notes_on
from pdesift.sift.sampling import COARSE_CELLS, MOST_CELLS, suits_joint_fit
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
        name: {stage.key: getattr(METHODS[method], stage.key), **(settings or {}).get(name, {})}
        for name, stage in STAGES.items()
    }


class Pipeline:
    """A method with its settings. The workflow runs the same stages through files."""

    def __init__(self, method: str, settings: Settings | None = None) -> None:
        self.method, self.options = method, stage_options(method, settings)

    def run(self, runs: Sequence[xr.Dataset], search: Search) -> tuple[Result, list[xr.Dataset]]:
        """The result, and the cleaned runs that it was fitted to."""
        cleaned = self.clean(runs)
        return self.follow_up(self.solve(cleaned, search), runs, cleaned, search), cleaned

    def clean(self, runs: Sequence[xr.Dataset]) -> list[xr.Dataset]:
        return [denoise(run, **self.options["denoise"]) for run in runs]

    def solve(self, cleaned: Sequence[xr.Dataset], search: Search) -> Result:
        library = build_library(cleaned, search, **self.options["library"])
        return replace(regress(library, **self.options["regress"]), method=self.method)

    def follow_up(
        self,
        result: Result,
        runs: Sequence[xr.Dataset],
        cleaned: Sequence[xr.Dataset],
        search: Search,
    ) -> Result:
        """Judge another method's answer, or try further if `sift`'s is not `found`."""
        if result.estimator is None:
            if self.options["regress"].get("min_explained") != 0:
                judge(result, runs, search)
            return result
        if self.options["library"]["form"] == "auto" and result.estimator == "weak_form":
            result = self._second_opinion(result, cleaned, search)
        self._suggest(result, cleaned, search)
        return result

    def _second_opinion(
        self, result: Result, cleaned: Sequence[xr.Dataset], search: Search
    ) -> Result:
        """The joint fit follows steps, gaps and coarse sampling, which defeat the weak form."""
        if result.status == "found" or search.vary:
            return result
        # Small grids are often coarse. On finer ones, only a fit that differs between the parts of
        # the data points to something that the weak form has missed.
        most = COARSE_CELLS if all(result.diagnostics["holds_everywhere"]) else MOST_CELLS
        if not suits_joint_fit(cleaned, most):
            return result
        joint = Pipeline(
            self.method, self.options | {"library": {"form": "joint", "thorough": False}}
        )
        other = joint.solve(cleaned, search)
        rank = STATUSES.index
        if rank(other.status) >= min(rank(result.status), rank("approximate")):
            return result
        return replace(
            other, repaired_share=result.repaired_share, notes=[*notes_on(cleaned), *other.notes]
        )

    def _suggest(self, result: Result, cleaned: Sequence[xr.Dataset], search: Search) -> None:
        """Where no equation holds everywhere, say whether another kind of equation does.

        This needs a solver that reports `misfit_over_noise`, `holds_everywhere` and `within_noise`.
        """
        for equation in result.equations if result.estimator == "weak_form" else ():
            settled = equation.status in ("found", "ambiguous")
            if settled or search.vary:
                continue
            for change, kind in _other_kinds(equation, result.dims):
                try:
                    other = replace(search, **{"lhs": str(equation.lhs), **change})
                    found = self.solve(cleaned, other)
                except InputError:  # The user's terms may be tied to their own equation.
                    continue
                derived = _is_derivative_of(found.equations[0], equation)
                if found.diagnostics["within_noise"][0] and not derived:
                    ((name, value),) = change.items()
                    terms = ", ".join(map(str, found.equations[0].coefficients))
                    result.notes.append(
                        f"Another kind of equation does fit {equation.lhs.name}: {kind}, with the "
                        f'terms {terms}. Run again with `{name}="{value}"` to see it.'
                    )
                    result.diagnostics.setdefault("suggestions", []).append(change)
                    break


def _is_derivative_of(other: Equation, attempt: Equation) -> bool:
    """A first-order equation that nearly fits has a time derivative that fits too, uselessly."""
    time = attempt.lhs.derivative[0]
    mixed = any(time in v.derivative for term in other.coefficients for v in term.variables)
    return other.lhs != attempt.lhs and mixed and (attempt.explained or 0) > 0.8


def _other_kinds(equation: Equation, dims: Sequence[str]) -> Iterator[tuple[dict[str, Any], str]]:
    lhs = equation.lhs
    if len(lhs.derivative) == 1:
        yield (
            {"lhs": str(Variable(lhs.name, lhs.derivative * 2))},
            "one of second order in time",
        )
    for dim in dims:
        yield {"vary": dim}, f"one whose coefficients vary along {dim}"
