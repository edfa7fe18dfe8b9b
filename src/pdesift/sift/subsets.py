"""`sift`'s solver: search sets of terms, weigh each by the noise, and judge the best."""

from copy import deepcopy

import numpy as np

from pdesift.core.errors import InputError
from pdesift.core.result import Equation, Result
from pdesift.sift.candidates import Plan
from pdesift.sift.joint import JointLibrary
from pdesift.sift.selection.prices import PLAIN, price
from pdesift.sift.verdict.remarks import remarks
from pdesift.sift.verdict.rivals import rivals
from pdesift.sift.verdict.status import Findings
from pdesift.sift.verdict.weak_form import explains, findings, within_noise
from pdesift.sift.weak_fit.correlated_noise import fit_in_correlated_noise
from pdesift.sift.weak_fit.design import Design
from pdesift.sift.weak_fit.fitting import Fit, fit
from pdesift.sift.weak_fit.pruning import prune, with_weak_terms
from pdesift.sift.weak_fit.varying import fit_varying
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
    result = Result([], **deepcopy(library.about), estimator="weak_form")
    fits = [_fit(library, plan) for plan in library.plans]
    verdicts = []
    for index, found in enumerate(fits):
        name = found.estimate.design.plan.lhs.name
        retry = not library.varies_along and not within_noise(found)
        if retry and (again := fit_in_correlated_noise(found.estimate)):
            fits[index], level = again
            result.noise_level[name] = max(result.noise_level[name], level)
            result.notes.append(
                f"The noise in {name} is correlated between cells, so its level was taken from "
                "what the equation leaves over."
            )
        fits[index] = with_weak_terms(fits[index])
        equation, verdict = _judged(fits[index])
        result.equations.append(equation)
        verdicts.append(verdict)
        result.notes += [*verdict.remarks(equation.lhs), *remarks(fits[index], equation, verdict)]
    result.diagnostics = {
        "converged": all(found.converged for found in fits),
        "iterations": max(found.rounds for found in fits),
        "rows": len(library.columns),
        "candidates": [len(plan.fluxes) for plan in library.plans],
        "misfit_over_noise": [found.estimate.misfit**0.5 for found in fits],
        "holds_everywhere": [bool(verdict.holds_everywhere) for verdict in verdicts],
        "within_noise": [e.status in ("found", "ambiguous") for e in result.equations],
    }
    return result


def _fit(library: WeakLibrary, plan: Plan) -> Fit:
    if library.varies_along:
        return prune(fit_varying(library, plan))
    # Across a shock only first-order conservation laws have a meaning, so they come first.
    if any(patch.has_jumps for patch in library.patches):
        kept = [i for i, flux in enumerate(plan.fluxes) if flux.order == len(flux.outer) <= 1]
        if kept and _holds(found := prune(fit(Design(library, plan.only(kept))))):
            return found
    found = prune(fit(Design(library, plan)))
    # Complicated terms bring much noise, in which the search can lose sight of the plain ones.
    plain = [index for index, flux in enumerate(plan.fluxes) if price(flux) <= PLAIN]
    if plain and not set(found.estimate.terms) <= {*plain, *plan.forced}:
        again = prune(fit(Design(library, plan.only(plain))))
        if _holds(again) and again.estimate.unexplained < 2 * found.estimate.unexplained:
            return again
    if max(library.about["noise_level"].values()) > NOISY and not _holds(found):
        again = prune(fit(Design(with_long_ramps(library), plan)))
        # Less data is easier to fit, so the equation must also hold for what the ramps gave up.
        design, model = found.estimate.design, again.estimate.model
        if _holds(again) and design.weigh(model).power(design.residual(model)) < 1.5:
            return again
    return found


def _holds(found: Fit) -> bool:
    estimate = found.estimate
    return within_noise(found) and explains(estimate.design, estimate.misfit, estimate.unexplained)


def _judged(found: Fit) -> tuple[Equation, Findings]:
    estimate, fluxes = found.estimate, found.estimate.design.plan.fluxes
    equation = estimate.equation(errors=True)
    major = {
        t for term in estimate.terms if term not in found.minor for t in fluxes[term].expansion
    }
    equation.minor = frozenset(equation.coefficients.keys() - major)
    equation.residual_by_size = found.choice.residual_by_size()
    others = rivals(found)
    verdict = findings(found, equation, has_rivals=bool(others))
    equation.status = verdict.status
    if equation.fits:
        equation.alternatives = [other.equation(errors=False) for other in others]
    return equation, verdict
