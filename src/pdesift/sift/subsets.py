"""`sift`'s solver: search sets of terms, weigh each by the noise, and judge the best."""

from copy import deepcopy

import numpy as np

from pdesift.core.errors import InputError
from pdesift.core.result import Equation, Result
from pdesift.sift.candidates import Plan
from pdesift.sift.joint import JointLibrary
from pdesift.sift.verdict.correlated_noise import fit_in_correlated_noise
from pdesift.sift.verdict.remarks import remarks
from pdesift.sift.verdict.status import status_of
from pdesift.sift.verdict.support import has_signal, supported, within_noise
from pdesift.sift.weak_fit.design import Design
from pdesift.sift.weak_fit.fitting import Fit, fit
from pdesift.sift.weak_fit.pruning import near_ties, prune
from pdesift.sift.weak_fit.varying import fit_varying, seems_to_vary
from pdesift.sift.weak_form.patching import NOISY, with_long_ramps
from pdesift.sift.weak_form.weak_library import WeakLibrary


def solve(library: WeakLibrary | JointLibrary) -> Result:
    if isinstance(library, JointLibrary):
        from pdesift.sift.joint_fit.discovering import discover_jointly  # slow to import

        # Wrong equations overflow, and lose.
        with np.errstate(all="ignore"):
            return discover_jointly(library)
    if not isinstance(library, WeakLibrary):
        raise InputError("The solver `subsets` needs the library form `auto`, `weak` or `joint`.")
    result, fits = Result([], **deepcopy(library.about), estimator="weak_form"), []
    for plan in library.plans:
        found = _fit(library, plan)
        certain = within_noise(found)
        retry = not certain and not library.varies_along and has_signal(found)
        if retry and (again := fit_in_correlated_noise(found.estimate)):
            found, level = again
            result.noise_level[plan.lhs.name] = max(result.noise_level[plan.lhs.name], level)
            result.notes.append(
                f"The noise in {plan.lhs.name} is correlated between cells, so its level was "
                "taken from what the equation leaves over."
            )
        stands = supported(found) and (
            bool(library.varies_along) or not seems_to_vary(found.estimate)
        )
        result.equations.append(_equation(found, stands))
        result.notes += remarks(found, result.equations[-1])
        fits.append((found, certain and stands))
    result.diagnostics = {
        "converged": all(found.converged for found, _ in fits),
        "iterations": max(found.rounds for found, _ in fits),
        "rows": len(library.columns),
        "candidates": [len(plan.fluxes) for plan in library.plans],
        "misfit_over_noise": [found.estimate.misfit**0.5 for found, _ in fits],
        "within_noise": [certain for _, certain in fits],
    }
    return result


def _fit(library: WeakLibrary, plan: Plan) -> Fit:
    if library.varies_along:
        return prune(fit_varying(library, plan))
    # Across a shock only conservation laws have a meaning, so they get the first chance.
    if any(patch.has_jumps for patch in library.patches):
        kept = [index for index, flux in enumerate(plan.fluxes) if flux.order == len(flux.outer)]
        if kept and within_noise(found := prune(fit(Design(library, plan.only(kept))))):
            return found
    found = prune(fit(Design(library, plan)))
    noisy = max(library.about["noise_level"].values()) > NOISY
    if noisy and has_signal(found) and not within_noise(found):
        again = prune(fit(Design(with_long_ramps(library), plan)))
        # Less data is easier to fit, so the equation must also hold for what the ramps gave up.
        design, model = found.estimate.design, again.estimate.model
        if within_noise(again) and design.weigh(model).power(design.residual(model)) < 1.5:
            return again
    return found


def _equation(found: Fit, fits: bool) -> Equation:
    equation = found.estimate.equation(errors=True)
    equation.residual_by_size = found.choice.residual_by_size()
    ties = near_ties(found) if fits else []
    equation.alternatives = [tie.equation(errors=False) for tie in ties]
    # An equation that needs more terms to fit as well is no rival.
    equation.status = status_of(
        explains_the_data=fits,
        fits_to_the_noise=within_noise(found),
        has_rivals=any(len(tie.terms) <= len(found.estimate.terms) for tie in ties),
    )
    return equation
