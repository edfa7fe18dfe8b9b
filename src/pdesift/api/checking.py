"""Check a result's equations on runs of any sampling."""

from collections.abc import Sequence

import xarray as xr

from pdesift.core.result import Equation
from pdesift.dynamics.prediction.check import MOST_RUNS, Check, check
from pdesift.sift.joint_fit.reconstruction import reconstruct
from pdesift.sift.sampling import is_sparse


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
