"""Drop the terms of a chosen equation that fail a stricter test, and list its near ties."""

from dataclasses import replace
from itertools import islice, product

import numpy as np

from pdesift.sift.verdict.status import SYSTEMATIC
from pdesift.sift.weak_fit.estimate import NOISE_ALLOWANCE, Estimate
from pdesift.sift.weak_fit.fitting import DECISIVE, Fit, needed_z
from pdesift.sift.weak_fit.full_covariance import generalised_least_squares

# A term with this many times the evidence that it needs is not examined further.
CLEAR = 15.0
# A term is minor if it accounts for less than this share of the left-hand side.
MINOR = 0.1
FEW_PLACES = 8


def prune(found: Fit) -> Fit:
    """Refit with the final model's weights, and drop terms that a closer look does not bear out."""
    start = _without_idle_parts(found.estimate)
    design, terms, model = start.design, start.terms, start.model
    while True:
        estimate = Estimate(design, design.weigh(model), terms, trim=True)
        refined = generalised_least_squares(estimate)
        if design.functions > 1 or len(terms) == 1:
            return replace(found, estimate=refined)
        needed = needed_z(estimate)
        significance = np.minimum(_z_scores(estimate, needed), refined.z_scores()) / needed
        standing = np.minimum(significance, _robustness(estimate))
        standing[[term in design.plan.forced for term in terms]] = np.inf
        if standing.min() >= 1:
            return replace(found, estimate=refined)
        if significance.min() > 0.7:
            found = replace(found, borderline=(frozenset(terms),))
        terms = [term for term in terms if term != terms[standing.argmin()]]
        model = Estimate(design, estimate.weighted, terms).model


def _without_idle_parts(estimate: Estimate) -> Estimate:
    """Cut fluxes down to one product each, if that fits too: (a*u)_x + (b*u)_y in a flow without
    divergence is a*u_x + b*u_y, and fits a little better only because it is integrated exactly."""
    design, fluxes = estimate.design, estimate.design.plan.fluxes
    if design.functions > 1 or all(len(fluxes[term].expansion) == 1 for term in estimate.terms):
        return estimate
    single = {next(iter(f.expansion)): i for i, f in enumerate(fluxes) if len(f.expansion) == 1}
    parts = [[single[t] for t in fluxes[term].expansion if t in single] for term in estimate.terms]
    for terms in islice(product(*parts), 64):
        other = Estimate(design, estimate.weighted, list(set(terms)))
        if other.unexplained < estimate.unexplained + (SYSTEMATIC / 2) ** 2:
            return other
    return estimate


def _z_scores(estimate: Estimate, needed: np.ndarray) -> np.ndarray:
    """With exact errors: the search takes the rows as independent, which can flatter a term."""
    design, terms, z = estimate.design, estimate.terms, estimate.z_scores()
    # A high derivative brings noise that hides the misfit, and so vouches for itself. A close
    # case is therefore judged again, with the noise of the equation that lacks the term.
    weakest = int((z / needed).argmin())
    if 1 <= z[weakest] / needed[weakest] < CLEAR:
        without = Estimate(design, estimate.weighted, terms[:weakest] + terms[weakest + 1 :])
        without = Estimate(design, design.weigh(without.model), without.terms)
        z[weakest] = Estimate(design, design.weigh(without.model), terms).z_scores()[weakest]
    return z


def _robustness(estimate: Estimate) -> np.ndarray:
    """Each term's robustness score. Below 1, an artefact of the data could explain the term."""
    design, size = estimate.design, estimate.shares() / MINOR
    # One badly repaired spot can be explained away by a term that is large only there.
    breadth = estimate.support / min(FEW_PLACES, estimate.support.max() / 5)
    # Where a shock is not resolved, how it was smeared looks like viscosity or a bent flux.
    if any(patch.has_jumps for patch in design.library.patches):
        breadth[[design.plan.fluxes[term].order > 0 for term in estimate.terms]] = 0
    # A solver's error looks like slight terms, of a higher order or not quite fitting.
    slight = estimate.sizes() / SYSTEMATIC
    orders = np.array([design.plan.fluxes[term].order for term in estimate.terms])
    suspect = orders > orders[slight >= 1].max(initial=2)
    if estimate.misfit > NOISE_ALLOWANCE:
        suspect |= estimate.shares() < DECISIVE / 4 * estimate.unexplained**0.5
    return np.asarray(np.minimum(np.maximum(breadth, size), np.where(suspect, slight, np.inf)))


def near_ties(found: Fit) -> list[Estimate]:
    """Other equations that the data supports about as well."""
    best = found.estimate
    ties: list[Estimate] = []
    for subset, tied in [*((subset, True) for subset in found.borderline), *found.choice.rivals()]:
        if any(sorted(subset) == each.terms for each in (best, *ties)):
            continue
        rival = Estimate(best.design, best.weighted, list(subset), trim=True)
        # The weights suit the best equation. Another, with higher derivatives, has more noise.
        if not tied and best.design.functions == 1 and best.misfit < NOISE_ALLOWANCE:
            rival = Estimate(best.design, best.design.weigh(rival.model), rival.terms)
            tied = rival.misfit < max(best.misfit, 1) + (2 / best.weighted.numbers) ** 0.5
        if tied:
            ties.append(rival)
    return ties
