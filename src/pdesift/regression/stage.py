"""Choose and fit the terms with the solver of a given name."""

from typing import Any

import xarray as xr

from pdesift.core.plugins import load, settings_of
from pdesift.core.result import Result


def regress(library: xr.Dataset, /, solver: str, **options: Any) -> Result:
    """The equations that `regression/<solver>.py` finds in a library."""
    solve = load("pdesift.regression", solver, "solve")
    result: Result = solve(library, **settings_of(solve, options))
    return result
