"""The equations that the weak form's rows cannot tell from the chosen one."""

from collections.abc import Iterator

import numpy as np

from pdesift.core.terms import variables_of
from pdesift.sift.selection.prices import MAX_RIVALS, is_plain, price
from pdesift.sift.thresholds import (
    LONG,
    MOST_UNEXPLAINED,
    NOISE_ALLOWANCE,
    RIVAL,
    SMALL,
    TERM_PRICE,
)
from pdesift.sift.weak_fit.design import Design
from pdesift.sift.weak_fit.estimate import Estimate
from pdesift.sift.weak_fit.fitting import Fit, fit, single_term

# No data tells apart equations that miss by less than this share of the left-hand side.
EXACT = 1e-4


def rivals(found: Fit) -> list[Estimate]:
    """Best first."""
    others = (
        *_plainer(found),
        *_ties(found),
        *_of_one_shape(found),
        *_longer(found),
    )
    distinct = {frozenset(other.design.plan.products(other.terms)): other for other in others}
    return list(distinct.values())[:MAX_RIVALS]


def _ties(found: Fit) -> Iterator[Estimate]:
    """Those of another form. A longer one must be plain, and share no term with the best."""
    best, plan = found.estimate, found.estimate.design.plan
    major, fluxes = set(best.terms) - found.minor, plan.fluxes
    for subset in found.choice.rivals():
        other_form = major.isdisjoint(subset) and all(is_plain(fluxes[t]) for t in subset)
        # A term of the wider search is a rival only at its price.
        if any(fluxes[t].surcharge for t in subset - major):
            if sum(price(fluxes[t]) for t in subset) > sum(price(fluxes[t]) for t in major) + RIVAL:
                continue
        elif len(subset) > len(major) and not other_form:
            continue
        if plan.products(major) <= plan.products(subset):
            continue
        # The weights suit the best equation. Another, with higher derivatives, has more noise.
        rival = Estimate(best.design, best.weighted, list(subset)).reweighted()
        if _fits_as_well(rival, best):
            yield rival


def keeps_its_shape(estimate: Estimate) -> bool:
    """Whether the equation only moves or scales the field of a single run."""
    design, fluxes = estimate.design, estimate.fluxes
    own = all(
        flux.degree == 1
        and {v.name for v in variables_of(flux.expansion)} == {design.plan.lhs.name}
        for flux in fluxes
    )
    orders = {flux.order for flux in fluxes}
    return (
        own and orders in ({0}, {1}) and design.functions == 1 and not design.library.several_runs
    )


def _of_one_shape(found: Fit) -> list[Estimate]:
    """One travelling wave or one mode also obeys longer equations, which the search leaves out."""
    best, plan = found.estimate, found.estimate.design.plan
    if not keeps_its_shape(best) or plan.forced:
        return []
    others = [
        t for t, f in enumerate(plan.fluxes) if is_plain(f) and f.order <= 2 and t not in best.terms
    ]
    design = Design(best.design.library, plan.only(others))
    curvatures = [t for t, f in enumerate(design.plan.fluxes) if (f.degree, f.order) == (1, 2)]
    if not curvatures:
        return []
    rival = fit(design, single_term(design, curvatures[0])).estimate.reweighted()
    useful = len(rival.terms) < LONG - 1 and rival.unexplained < MOST_UNEXPLAINED**2
    return [rival] if useful and _fits_as_well(rival, best) else []


def _fits_as_well(rival: Estimate, best: Estimate) -> bool:
    own, other = best.own_misfit, rival.own_misfit
    if 1 / NOISE_ALLOWANCE < own < NOISE_ALLOWANCE:
        return bool(other < max(own, 1) + 2 * (2 / best.weighted.numbers) ** 0.5)
    # The noise does not set the best one's misfit, so only their ratio tells.
    return bool(other < NOISE_ALLOWANCE * own or rival.unexplained < EXACT**2)


def _plainer(found: Fit) -> list[Estimate]:
    """Without its small and complicated terms, which are the kind that a flaw of the data makes."""
    best = found.estimate
    plan, shares = best.design.plan, dict(zip(best.terms, best.shares(), strict=True))
    major = set(best.terms) - found.minor
    doubtful = {
        t for t in major - set(plan.forced) if not is_plain(plan.fluxes[t]) and shares[t] < SMALL
    }
    if not doubtful or doubtful == major:
        return []
    plainer = Estimate(best.design, best.weighted, list(major - doubtful))
    return [plainer] if plainer.unexplained < best.unexplained + SMALL**2 else []


def _longer(found: Fit) -> list[Estimate]:
    """With the next best term, if the noise could hide one that is not small."""
    best = found.estimate
    # The share of the left-hand side that one standard error stands for.
    doubt = np.min(best.shares() / (best.z_scores() + 1e-300))
    if doubt * TERM_PRICE**0.5 < SMALL:
        return []
    longer = found.choice.search.extended(frozenset(best.terms))
    return [Estimate(best.design, best.weighted, list(longer))] if longer else []
