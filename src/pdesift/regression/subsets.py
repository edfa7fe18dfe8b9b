"""`sift`'s solver: search sets of terms, weigh each by the noise, and say what the data supports."""

import xarray as xr

from pdesift.core.errors import InputError
from pdesift.core.result import Result
from pdesift.library.weak_form.system import WeakLibrary
from pdesift.regression.selection.design import Design
from pdesift.regression.selection.fitting import fit
from pdesift.regression.selection.varying import fit_varying
from pdesift.regression.selection.verdict import conclude, within_noise


def solve(library: xr.Dataset) -> Result:
    if "plans" not in library.attrs:
        raise InputError(
            "The solver `subsets` needs the library form `weak`: choose both or neither."
        )
    weak = WeakLibrary.from_dataset(library)
    fits = [
        fit_varying(weak, plan) if weak.varies_along else fit(Design(weak, plan))
        for plan in weak.plans
    ]
    result = Result([conclude(each) for each in fits], **weak.about)
    result.diagnostics = {
        "converged": all(each.converged for each in fits),
        "iterations": max(each.rounds for each in fits),
        "rows": len(weak.columns),
        "candidates": [len(plan.fluxes) for plan in weak.plans],
        "misfit_over_noise": [(each.choice.rss / each.weighted.numbers) ** 0.5 for each in fits],
        "within_noise": all(within_noise(each) for each in fits),
    }
    return result
