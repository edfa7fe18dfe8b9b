"""Alternate between choosing terms and weighting the rows by the chosen model's noise."""

from dataclasses import dataclass, replace

import numpy as np

from pdesift.regression.selection.beam import Subset
from pdesift.regression.selection.choice import LENIENT, STRICT, Choice, Standard, choose
from pdesift.regression.selection.design import Design
from pdesift.regression.selection.estimate import NOISE_ALLOWANCE, Estimate

MAX_ROUNDS = 4
# A constant coefficient must stand this many standard errors from zero, times its term's cost.
LEAST_Z = 3.5
# A longer equation, chosen by the lenient standard, replaces the strict one in two cases. Weak
# terms, of no higher order than the others, divide the residual by `DECISIVE`; a solver's own
# error looks like a higher derivative. Or terms as large as `DIFFERENT` times the left-hand side,
# which nearly cancel, leave only one part in `COMPLETING` of the misfit beyond the noise.
DECISIVE = 100.0
DIFFERENT = 0.3
COMPLETING = 8.0


@dataclass
class Fit:
    estimate: Estimate
    choice: Choice
    rounds: int
    converged: bool
    # Longer equations whose last term only just failed its test.
    doubted: tuple[Subset, ...] = ()


def fit(design: Design, start: np.ndarray | None = None) -> Fit:
    if start is None:
        first = choose(design.unmodelled, design.plan, STRICT, rough=True)
        start = Estimate(design, design.unmodelled, list(first.best)).model
    strict = _alternate(design, start, STRICT)
    short, least = strict.estimate, strict.choice.least_rss / strict.estimate.weighted.numbers
    if short.misfit < NOISE_ALLOWANCE + COMPLETING * max(least - 1.5, 0):
        return strict
    lenient = _alternate(design, short.model, LENIENT)
    long = lenient.estimate
    orders = [max(design.plan.fluxes[term].order for term in e.terms) for e in (long, short)]
    weak_but_sure = DECISIVE**2 * long.unexplained < short.unexplained and orders[0] <= orders[1]
    completes = short.misfit - 1 > COMPLETING * max(long.misfit - 1, 0.1)
    change = np.einsum("rtf,tf->tr", design.columns, long.model - short.model)
    largest = max(map(short.weighted.power, change)) / short.weighted.power(design.target)
    return lenient if weak_but_sure or (completes and largest > DIFFERENT**2) else strict


def _alternate(design: Design, model: np.ndarray, standard: Standard) -> Fit:
    """Stops when a round chooses the terms that its weights came from."""
    attempts = []
    for rounds in range(1, MAX_ROUNDS + 1):
        before = set(np.flatnonzero(model.any(axis=1)).tolist())
        weighted = design.weigh(model)
        choice = choose(weighted, design.plan, standard)
        estimate = Estimate(design, weighted, list(choice.best))
        attempts.append(Fit(estimate, choice, rounds, choice.best == before))
        if attempts[-1].converged:
            return attempts[-1]
        model = estimate.model
    # The rounds go in a circle, between equations that the data hardly tells apart.
    return min(attempts[-2:], key=lambda attempt: len(attempt.estimate.terms))


def finish(found: Fit) -> Fit:
    """Refit with the final model's weights, and drop terms that their exact errors do not bear out.

    The search treats the rows as independent, which now and then flatters a term.
    """
    design, terms, model = found.estimate.design, found.estimate.terms, found.estimate.model
    while True:
        estimate = Estimate(design, design.weigh(model), terms, trim=True)
        if design.functions > 1 or len(terms) == 1:
            return replace(found, estimate=estimate)
        z = np.abs(estimate.model[terms, 0]) / np.sqrt(
            np.abs(estimate.noise_covariance.diagonal()) + 1e-300
        )
        z /= found.choice.search.costs[terms]
        z[[term in design.plan.forced for term in terms]] = np.inf
        if z.min() >= LEAST_Z:
            return replace(found, estimate=estimate)
        if z.min() > LEAST_Z - 1:
            found = replace(found, doubted=(frozenset(terms),))
        terms = [term for term in terms if term != terms[z.argmin()]]
        model = Estimate(design, estimate.weighted, terms).model


def near_ties(found: Fit) -> list[Estimate]:
    """Other equations that the data supports about as well."""
    best, ties = found.estimate, []
    for subset, tied in [*((subset, True) for subset in found.doubted), *found.choice.rivals()]:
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
