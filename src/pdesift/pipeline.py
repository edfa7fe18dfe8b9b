"""The three stages in a row, on tidy runs: denoise, build the library, regress."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import xarray as xr

from pdesift.cleaning.stage import denoise
from pdesift.core.errors import InputError
from pdesift.core.result import Equation, Result
from pdesift.core.search import Search
from pdesift.core.terms import Variable
from pdesift.library.stage import build_library
from pdesift.methods import METHODS
from pdesift.regression.stage import regress

# Options by stage ("denoise", "library", "regress"). The keys `cleaner`, `form` and `solver`
# replace the method's own choice of module.
Settings = Mapping[str, Mapping[str, Any]]


def stage_options(method: str, settings: Settings | None = None) -> dict[str, dict[str, Any]]:
    """The keyword arguments of each stage function."""
    if method not in METHODS:
        raise InputError(f"Unknown method {method!r}: choose one of {', '.join(METHODS)}.")
    cleaner, form, solver = METHODS[method]
    chosen = {
        "denoise": {"cleaner": cleaner},
        "library": {"form": form},
        "regress": {"solver": solver},
    }
    if unknown := set(settings or {}) - set(chosen):
        raise InputError(f"Unknown stage {unknown.pop()!r}: choose from {', '.join(chosen)}.")
    return {stage: {**own, **(settings or {}).get(stage, {})} for stage, own in chosen.items()}


def run_method(
    runs: Sequence[xr.Dataset], search: Search, method: str, settings: Settings | None = None
) -> tuple[Result, list[xr.Dataset]]:
    """The result, and the cleaned runs that it was fitted to."""
    options = stage_options(method, settings)
    cleaned = [denoise(run, **options["denoise"]) for run in runs]
    result = regress(build_library(cleaned, search, **options["library"]), **options["regress"])
    result.method = method
    follow_up(result, cleaned, search, options)
    return result, cleaned


def follow_up(
    result: Result, cleaned: Sequence[xr.Dataset], search: Search, options: Mapping[str, dict]
) -> None:
    """Where no equation fits, say whether another kind of equation does.

    This needs a solver that knows the noise, and reports `misfit_over_noise` and `within_noise`.
    """
    misfits = result.diagnostics.get("misfit_over_noise", ())
    for equation, misfit in zip(result.equations, misfits, strict=False):
        if equation.fits or search.vary:
            continue
        for change, kind in _other_kinds(equation, result.dims):
            sought = change.get("lhs", str(equation.lhs))
            try:
                other = replace(search, **{"lhs": sought, **change})
                found = regress(
                    build_library(cleaned, other, **options["library"]), **options["regress"]
                )
            except InputError:  # The user's terms may be tied to the equation that they asked for.
                continue
            far_better = found.diagnostics["misfit_over_noise"][0] < max(
                min(misfit, 1.2), misfit / 10
            )
            derived = _is_derivative_of(found.equations[0], equation)
            if found.diagnostics["within_noise"][0] and far_better and not derived:
                option = " ".join(f"--{key} {value}" for key, value in change.items())
                terms = ", ".join(map(str, found.equations[0].coefficients))
                result.notes.append(
                    f"Another kind of equation does fit {equation.lhs.name}: {kind}, with the "
                    f"terms {terms}. Run again with {option} to see it."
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
