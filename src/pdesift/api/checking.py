"""Check a result's equations on runs of any sampling."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import xarray as xr

from pdesift.core.result import ByTerm, Equation
from pdesift.core.runs import dims, scalars
from pdesift.dynamics.coefficients import with_scalars
from pdesift.dynamics.prediction.check import MOST_RUNS, Check, RunCheck, check
from pdesift.report.summary import percent
from pdesift.sift.joint_fit.reconstruction import reconstruct
from pdesift.sift.sampling import is_sparse


def check_on(equations: Sequence[Equation], cleaned: Sequence[xr.Dataset]) -> Check:
    """Sparse samples give no start or boundary values, so a field is first fitted to them."""
    sparse = [index for index, run in enumerate(cleaned[:MOST_RUNS]) if is_sparse(run)]
    grids = [fitted_field(r, equations) if i in sparse else r for i, r in enumerate(cleaned)]
    outcome = check(equations, grids)
    for index in sparse:
        outcome.runs[index].reconstruction = grids[index]
        if (error := _sample_error(outcome.runs[index], cleaned[index])) is not None:
            outcome.runs[index].measures["sample_error"] = error
    if sparse:
        outcome.message += " The data here is the field that was fitted to the samples."
    if errors := [r.measures["sample_error"] for r in outcome.runs if "sample_error" in r.measures]:
        outcome.message += (
            f" The samples themselves, with their noise, miss by {percent(max(errors))}."
        )
    return outcome


def fitted_field(run: xr.Dataset, equations: Sequence[Equation]) -> xr.Dataset:
    """A grid from samples. The equations only guide it, so their mean coefficients will do."""
    constant = [
        replace(
            equation,
            coefficients=ByTerm(
                {t: np.nanmean(np.asarray(c)).item() for t, c in equation.coefficients.items()}
            ),
            varies_along=None,
            coordinate=None,
        )
        for equation in with_scalars(equations, scalars(run))
    ]
    return reconstruct(run, constant).assign({name: run[name] for name in scalars(run)})


def _sample_error(outcome: RunCheck, run: xr.Dataset) -> float | None:
    """The distance of the samples from the prediction, in their standard deviations."""
    misses = []
    for name, predicted in outcome.predicted.items():
        samples = run[name].where(~run.get(f"{name}_repaired", np.False_))
        at = {dim: ("sample", run[dim].broadcast_like(samples).values.ravel()) for dim in dims(run)}
        misses.append((predicted.interp(at).values - samples.values.ravel()) / float(samples.std()))
    known = [abs(miss) ** 2 for each in misses for miss in each[np.isfinite(each)]]
    return float(np.mean(known) ** 0.5) if known else None
