"""`sift`'s solver: search sets of terms, weigh each by the noise, and judge the best."""

import xarray as xr

from pdesift.core.errors import InputError
from pdesift.core.result import Equation, Result
from pdesift.library.weak_form.candidates import Plan
from pdesift.library.weak_form.patching import NOISY, with_long_ramps
from pdesift.library.weak_form.system import WeakLibrary
from pdesift.regression.selection.correlated import fit_in_correlated_noise
from pdesift.regression.selection.design import Design
from pdesift.regression.selection.fitting import Fit, fit
from pdesift.regression.selection.remarks import remarks
from pdesift.regression.selection.scrutiny import finish, near_ties
from pdesift.regression.selection.varying import fit_varying, seems_to_vary
from pdesift.regression.selection.verdict import has_signal, supported, within_noise


def solve(library: xr.Dataset) -> Result:
    if "plans" not in library.attrs:
        raise InputError(
            "The solver `subsets` needs the library form `weak`: choose both or neither."
        )
    weak = WeakLibrary.from_dataset(library)
    result, fits = Result([], **weak.about), []
    for plan in weak.plans:
        found = _fit(weak, plan)
        certain = within_noise(found)
        retry = not certain and not weak.varies_along and has_signal(found)
        if retry and (again := fit_in_correlated_noise(found.estimate)):
            found, level = again
            result.noise_level[plan.lhs.name] = max(result.noise_level[plan.lhs.name], level)
            result.notes.append(
                f"The noise in {plan.lhs.name} is correlated between cells, so its level was "
                "taken from what the equation leaves over."
            )
        stands = supported(found) and (bool(weak.varies_along) or not seems_to_vary(found.estimate))
        result.equations.append(_equation(found, stands))
        result.notes += remarks(found, result.equations[-1])
        fits.append((found, certain and stands))
    result.diagnostics = {
        "converged": all(found.converged for found, _ in fits),
        "iterations": max(found.rounds for found, _ in fits),
        "rows": len(weak.columns),
        "candidates": [len(plan.fluxes) for plan in weak.plans],
        "misfit_over_noise": [found.estimate.misfit**0.5 for found, _ in fits],
        "within_noise": [certain for _, certain in fits],
    }
    return result


def _fit(library: WeakLibrary, plan: Plan) -> Fit:
    if library.varies_along:
        return finish(fit_varying(library, plan))
    # Across a shock only conservation laws have a meaning, so they get the first chance.
    if any(patch.has_jumps for patch in library.patches):
        kept = [index for index, flux in enumerate(plan.fluxes) if flux.order == len(flux.outer)]
        if kept and within_noise(found := finish(fit(Design(library, plan.only(kept))))):
            return found
    found = finish(fit(Design(library, plan)))
    noisy = max(library.about["noise_level"].values()) > NOISY
    if noisy and has_signal(found) and not within_noise(found):
        again = finish(fit(Design(with_long_ramps(library), plan)))
        # Less data is easier to fit, so the equation must also hold for what the ramps gave up.
        design, model = found.estimate.design, again.estimate.model
        if within_noise(again) and design.weigh(model).power(design.residual(model)) < 1.5:
            return again
    return found


def _equation(found: Fit, fits: bool) -> Equation:
    equation = found.estimate.equation(errors=True)
    equation.fits, equation.residual_by_size = fits, found.choice.residual_by_size()
    if equation.fits:
        equation.alternatives = [tie.equation(errors=False) for tie in near_ties(found)]
    return equation
