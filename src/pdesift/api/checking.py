"""Check a result's equations on runs of any sampling."""

from collections.abc import Sequence

import xarray as xr

from pdesift.core.errors import InputError
from pdesift.core.result import Equation, Result
from pdesift.core.runs import dims, names
from pdesift.dynamics.prediction.check import MOST_RUNS, Check, check
from pdesift.dynamics.prediction.window import needed_variables
from pdesift.sift.joint_fit.reconstruction import reconstruct
from pdesift.sift.sampling import is_sparse
from pdesift.stages import denoise


def check_on(equations: Sequence[Equation], cleaned: Sequence[xr.Dataset]) -> Check:
    """Sparse samples give no start or boundary values, so a field is first fitted to them."""
    sparse = [index for index, run in enumerate(cleaned[:MOST_RUNS]) if is_sparse(run)]
    grids = [reconstruct(r, equations) if i in sparse else r for i, r in enumerate(cleaned)]
    outcome = check(equations, grids)
    for index in sparse:
        outcome.runs[index].reconstruction = grids[index]
    if sparse:
        outcome.message += " The data here is the field that was fitted to the samples."
    return outcome


def prepared(result: Result, runs: Sequence[xr.Dataset]) -> list[xr.Dataset]:
    """Other data, cleaned, once it is sure to hold all that the equations need."""
    needed = {v.name for v in needed_variables(result.equations)}.difference(result.dims)
    if not needed <= set(names(runs[0])) or list(dims(runs[0])) != result.dims:
        raise InputError(
            f"The equations need {', '.join(sorted(needed))} on the axes {', '.join(result.dims)}, "
            f"but the data has {', '.join(names(runs[0]))} on {', '.join(dims(runs[0]))}: give "
            "them the same names."
        )
    return [denoise(run, "repair") for run in runs]
