"""`sift`'s solver: search sets of terms, weigh each by the noise, and judge the best."""

from copy import deepcopy
from dataclasses import replace

import numpy as np

from pdesift.core.errors import InputError
from pdesift.core.result import Equation, Result
from pdesift.sift.candidates import Plan
from pdesift.sift.joint import JointLibrary
from pdesift.sift.selection.prices import is_plain, price
from pdesift.sift.thresholds import NOISE_ALLOWANCE, SIGNIFICANT
from pdesift.sift.varying.fitting import fit_varying
from pdesift.sift.varying.reporting import cut_vague_edges
from pdesift.sift.verdict.remarks import remarks
from pdesift.sift.verdict.rivals import rivals
from pdesift.sift.verdict.status import Findings
from pdesift.sift.verdict.weak_form import explains, findings, within_noise
from pdesift.sift.weak_fit.answer import Answer
from pdesift.sift.weak_fit.calibration import fit_calibrated
from pdesift.sift.weak_fit.design import Design
from pdesift.sift.weak_fit.fitting import Fit, fit
from pdesift.sift.weak_fit.learnt_noise import fit_in_learnt_noise
from pdesift.sift.weak_fit.pruning import (
    prune,
    with_doubt_of_minor_terms,
    with_inner_errors,
    with_weak_terms,
)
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
    answers, verdicts = [], []
    for plan in library.plans:
        answer = fit_varying(library, plan) if library.varying else _constant(library, plan)
        equation, verdict = _judged(answer)
        settled = verdict.well_posed or library.varying
        if not settled and (short := _of_lower_order(library, plan, answer)):
            answer, (equation, verdict) = short, _judged(short)
        name = plan.lhs.name
        result.noise_level[name] = max(result.noise_level[name], answer.noise_level)
        result.notes += answer.notes
        result.equations.append(equation)
        answers.append(answer)
        verdicts.append(verdict)
        result.notes += [*verdict.remarks(plan.lhs), *remarks(answer.estimate, equation, verdict)]
    result.diagnostics = {
        "converged": all(answer.converged for answer in answers),
        "iterations": max(answer.rounds for answer in answers),
        "rows": len(library.columns),
        "candidates": [len(plan.fluxes) for plan in library.plans],
        "misfit_over_noise": [answer.estimate.misfit**0.5 for answer in answers],
        "within_noise": [verdict.leaves_only_noise for verdict in verdicts],
        "holds_everywhere": [bool(verdict.holds_everywhere) for verdict in verdicts],
    }
    if library.varying:
        result.diagnostics["varying_share"] = [answer.estimate.varying_share for answer in answers]
    return result


def _constant(library: WeakLibrary, plan: Plan) -> Answer:
    """The equation with constant coefficients, and what it shows of the measurement."""
    found, notes, level, hides = prune(fit(Design(library, plan))), [], 0.0, False
    if (calibrated := fit_calibrated(found.estimate)) and _bears_out(calibrated.fit):
        found, notes, hides = calibrated.fit, [calibrated.note], not calibrated.looks_random
    found = _of_plain_terms(found) or found
    if not within_noise(found.answer) and (learnt := fit_in_learnt_noise(found.estimate)):
        found, notes, level = learnt.fit, notes + learnt.notes, learnt.noise_level
    found = with_weak_terms(found)
    return replace(
        found.answer,
        estimate=with_doubt_of_minor_terms(with_inner_errors(found.estimate), found.minor),
        rivals=rivals(found),
        residual_by_size=found.choice.residual_by_size(),
        notes=notes,
        noise_level=level,
        may_hide_a_source=hides,
    )


def _explains(found: Fit) -> bool:
    return explains(found.estimate.design, found.estimate.misfit, found.estimate.unexplained)


def _bears_out(calibrated: Fit) -> bool:
    """Free offsets and gains improve any equation, so it must then leave only noise."""
    return calibrated.estimate.misfit < NOISE_ALLOWANCE and _explains(calibrated)


def _of_plain_terms(found: Fit) -> Fit | None:
    """Complicated terms bring much noise, in which the search can lose sight of the plain ones."""
    library, plan = found.estimate.design.library, found.estimate.design.plan
    if all(is_plain(plan.fluxes[t]) or t in plan.forced for t in found.estimate.terms):
        return None
    if not (plain := [index for index, flux in enumerate(plan.fluxes) if is_plain(flux)]):
        return None
    again = prune(fit(Design(library, plan.only(plain))))
    plainer = again.estimate
    holds = within_noise(again.answer) and _explains(again)
    cheaper = sum(map(price, plainer.fluxes)) < sum(map(price, found.estimate.fluxes))
    return (
        again
        if holds and cheaper and plainer.unexplained < 2 * found.estimate.unexplained
        else None
    )


def _of_lower_order(library: WeakLibrary, plan: Plan, ill_posed: Answer) -> Answer | None:
    """A high derivative of the wrong sign cancels noise in short waves, and so can seem needed."""
    long = ill_posed.estimate
    highest = max(flux.order for flux in long.fluxes)
    lower = [term for term, flux in enumerate(plan.fluxes) if flux.order < highest]
    if not any(flux.order < highest for flux in long.fluxes):
        return None
    short = _constant(library, plan.only(lower))
    verdict = _judged(short)[1]
    # Their misfits compare only if both have taken the same view of the measurement.
    holds = verdict.leaves_only_noise and verdict.well_posed and short.notes == ill_posed.notes
    loss = (short.estimate.own_misfit - long.own_misfit) * long.weighted.numbers
    return short if holds and loss < NOISE_ALLOWANCE * SIGNIFICANT else None


def _judged(answer: Answer) -> tuple[Equation, Findings]:
    estimate = answer.estimate
    equation = estimate.equation(errors=True)
    major = estimate.design.plan.products(set(estimate.terms) - answer.minor)
    equation.minor = frozenset(equation.coefficients.keys() - major)
    equation.residual_by_size = answer.residual_by_size
    verdict = findings(answer, equation)
    equation.status = verdict.status
    if equation.fits:
        equation.alternatives = [other.equation(errors=False) for other in answer.rivals]
    cut_vague_edges(equation)
    return equation, verdict
