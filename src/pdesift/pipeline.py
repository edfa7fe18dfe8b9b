"""The three stages in a row, on tidy runs: denoise, build the library, regress."""

from collections.abc import Mapping, Sequence
from typing import Any

import xarray as xr

from pdesift.cleaning.stage import denoise
from pdesift.core.errors import InputError
from pdesift.core.result import Result
from pdesift.core.search import Search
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
    return result, cleaned
