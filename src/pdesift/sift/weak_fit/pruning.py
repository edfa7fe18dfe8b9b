"""Drop the terms of a chosen equation that fail a stricter test, and mark the minor ones."""

from dataclasses import replace
from itertools import islice, product

import numpy as np

from pdesift.sift.fluxes import Flux
from pdesift.sift.selection.beam import Subset
from pdesift.sift.selection.choice import LENIENT, choose
from pdesift.sift.thresholds import COMPLETING, NOISE_ALLOWANCE, SMALL, SYSTEMATIC
from pdesift.sift.weak_fit.design import Design
from pdesift.sift.weak_fit.estimate import Estimate
from pdesift.sift.weak_fit.fitting import Fit, needed_z
from pdesift.sift.weak_fit.full_covariance import generalised_least_squares

# A term's own noise can give it a z of about the square root of the rows' numbers. With this many
# times that, it is not examined further.
BEYOND_DOUBT = 3.0
# As a root mean square: what all the other terms together may divide the misfit by, on a plateau.
PLATEAU = 2.0


def prune(found: Fit) -> Fit:
    """Refit with the final model's weights, and drop terms that a closer look does not bear out."""
    start = _without_idle_parts(_with_sums_apart(found.estimate))
    design, terms, model = start.design, start.terms, start.model
    while True:
        estimate = Estimate(design, design.weigh(model), terms)
        refined = generalised_least_squares(estimate)
        if len(terms) == 1:
            return replace(found, estimate=refined)
        needed = needed_z(estimate)
        z = refined.z_scores()
        if z.min() < 2 * _beyond_doubt(estimate):
            z = np.minimum(z, _z_scores(estimate, needed))
        significance = z / needed
        significance[[term in design.plan.forced for term in terms]] = np.inf
        if significance.min() >= 1:
            return replace(found, estimate=refined, minor=_minor(estimate))
        terms = [term for term in terms if term != terms[significance.argmin()]]
        model = Estimate(design, estimate.weighted, terms).model


def with_weak_terms(found: Fit) -> Fit:
    """Add the terms that together remove most of what is left beyond the noise, however little."""
    short, design = found.estimate, found.estimate.design
    if short.misfit < NOISE_ALLOWANCE and _on_plateau(found):
        return found
    weighted = design.weigh(short.model)
    terms = choose(weighted, replace(design.plan, forced=tuple(short.terms)), LENIENT).best
    long, added = Estimate(design, weighted, list(terms)), terms.difference(short.terms)
    # Where the equation's own misfit is below the noise's estimate, that estimate is too high.
    noise = min(long.misfit, 1) * (short.misfit > NOISE_ALLOWANCE)
    before, after = weighted.power(design.residual(short.model)) - noise, long.misfit - noise
    if not added or max(after, 0.1 * noise) * COMPLETING ** len(added) ** 0.5 > before:
        return found
    longer = prune(replace(found, estimate=long))
    sizes = zip(longer.estimate.terms, longer.estimate.sizes(), strict=True)
    return replace(
        longer, minor=longer.minor | {t for t, size in sizes if t in added and size < SMALL}
    )


def with_inner_errors(estimate: Estimate) -> Estimate:
    """With standard errors that allow for any numbers that were fitted inside its terms."""
    slopes = [flux.slope for flux in estimate.fluxes if isinstance(flux, Flux) and flux.slope]
    if not slopes:
        return estimate
    plan = replace(estimate.design.plan, fluxes=(*estimate.fluxes, *slopes), forced=())
    design = Design(estimate.design.library.with_plans([plan]), plan)
    model = np.pad(estimate.model[estimate.terms], [(0, len(slopes)), (0, 0)])
    longer = Estimate(design, design.weigh(model), range(len(model)))
    own = longer.noise_covariance[: -len(slopes), : -len(slopes)]
    return estimate.replaced(estimate.model, own) if np.isfinite(own).all() else estimate


def with_doubt_of_minor_terms(estimate: Estimate, minor: Subset) -> Estimate:
    """A minor term may be a flaw of the data, so what it changes in the others is an error."""
    if not minor:
        return estimate
    design, weighted, terms = estimate.design, estimate.weighted, estimate.terms
    full, short = (Estimate(design, weighted, own) for own in (terms, list(set(terms) - minor)))
    shifts = np.abs(full.model - short.model)[terms, 0] * [term not in minor for term in terms]
    covariance = estimate.noise_covariance + np.diag(shifts**2)
    return estimate.replaced(estimate.model, covariance)


def _on_plateau(found: Fit) -> bool:
    """Whether all the other terms together would hardly lower the misfit."""
    return found.choice.rss <= PLATEAU**2 * found.choice.least_rss


def _with_sums_apart(estimate: Estimate) -> Estimate:
    """A sum beside one of its own parts is no single term: laplacian(u) - u_xx is u_yy."""
    fluxes, terms = estimate.design.plan.fluxes, set(estimate.terms)
    for term in estimate.terms:
        parts = {fluxes.index(flux) for flux, _ in fluxes[term].parts if flux in fluxes}
        apart = len(parts) == len(fluxes[term].parts) and term not in estimate.design.plan.forced
        if apart and term not in parts and parts & terms:
            terms = terms - {term} | parts
    same = terms == set(estimate.terms)
    return estimate if same else Estimate(estimate.design, estimate.weighted, list(terms))


def _without_idle_parts(estimate: Estimate) -> Estimate:
    """Cut fluxes down to one product each, if that fits too: (a*u)_x + (b*u)_y in a flow without
    divergence is a*u_x + b*u_y, and fits a little better only because it is integrated exactly."""
    design, fluxes = estimate.design, estimate.design.plan.fluxes
    if not any(isinstance(f, Flux) and f.group for f in estimate.fluxes):
        return estimate
    single = {next(iter(f.expansion)): i for i, f in enumerate(fluxes) if len(f.expansion) == 1}
    parts = [
        [single[t] for t in flux.expansion if t in single] if isinstance(flux, Flux) else [term]
        for term, flux in zip(estimate.terms, estimate.fluxes, strict=True)
    ]
    for terms in islice(product(*parts), 64):
        other = Estimate(design, estimate.weighted, list(set(terms)))
        if other.unexplained < estimate.unexplained + (SYSTEMATIC / 2) ** 2:
            return other
    return estimate


def _beyond_doubt(estimate: Estimate) -> float:
    return BEYOND_DOUBT * estimate.weighted.numbers**0.5


def _z_scores(estimate: Estimate, needed: np.ndarray) -> np.ndarray:
    """With exact errors: the search takes the rows as independent, which can flatter a term."""
    design, terms, z = estimate.design, estimate.terms, estimate.z_scores()
    # A high derivative brings noise that hides the misfit, and so vouches for itself. A close
    # case is therefore judged again, with the noise of the equation that lacks the term.
    weakest = int((z / needed).argmin())
    if needed[weakest] <= z[weakest] < _beyond_doubt(estimate):
        without = Estimate(design, estimate.weighted, terms[:weakest] + terms[weakest + 1 :])
        weighted = design.weigh(without.reweighted().model)
        z[weakest] = Estimate(design, weighted, terms).z_scores()[weakest]
    return z


def _minor(estimate: Estimate) -> Subset:
    """The terms that a solver's error or the sampling could have made."""
    design = estimate.design
    # Where a shock is not resolved, how it was smeared looks like viscosity or a bent flux.
    jumps = any(patch.has_jumps for patch in design.library.patches)
    limits = [SMALL if jumps and flux.order else SYSTEMATIC for flux in estimate.fluxes]
    minor = estimate.sizes() < limits
    minor[estimate.shares().argmax()] = False
    return frozenset(np.array(estimate.terms)[minor].tolist()).difference(design.plan.forced)
