"""Alternate between choosing terms and weighting the rows by the chosen model's noise."""

from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from pdesift.sift.selection.beam import Subset
from pdesift.sift.selection.choice import LENIENT, STRICT, Choice, Standard, choose, cost
from pdesift.sift.selection.prices import MAX_RIVALS
from pdesift.sift.thresholds import (
    COMPLETING,
    DIFFERENT,
    LEAST_Z,
    MOST_UNEXPLAINED,
    NOISE_ALLOWANCE,
)
from pdesift.sift.weak_fit.answer import Answer
from pdesift.sift.weak_fit.design import Design
from pdesift.sift.weak_fit.estimate import Estimate

MAX_ROUNDS = 4
# A fit that leaves this share of the variance is tried again from another start.
LOST = 0.02


@dataclass
class Fit:
    estimate: Estimate
    choice: Choice
    rounds: int
    converged: bool
    # The terms that a flaw of the data could have made.
    minor: Subset = Subset()

    @property
    def answer(self) -> Answer:
        length, found = len(self.estimate.terms) - len(self.minor), self.choice.search.found
        shorter = min(
            (rss for s, rss in found.items() if len(s) < length), default=self.choice.total
        )
        return Answer(self.estimate, shorter, self.rounds, self.converged, self.minor)


def fit(design: Design, start: np.ndarray | None = None) -> Fit:
    """By the strict standard, or by the lenient one if that completes the equation."""
    strict = _alternate(design, _first_guess(design) if start is None else start, STRICT)
    strict = _most_likely(strict if start is not None else _from_derivatives(strict))
    short, choice = strict.estimate, strict.choice
    beyond_noise = max(choice.least_rss - choice.from_noise, 0)
    if choice.rss < NOISE_ALLOWANCE * choice.from_noise + COMPLETING * beyond_noise:
        return strict
    lenient = _alternate(design, short.model, LENIENT)
    return lenient if _is_worth_its_length(lenient.estimate, short) else strict


def _most_likely(found: Fit) -> Fit:
    """The weights of one equation are unfair to another that carries more noise, such as one with
    a higher derivative. So where the noise does not explain the misfit, rivals get their own."""
    design = found.estimate.design
    if found.estimate.misfit < NOISE_ALLOWANCE:
        return found
    first, choice = found.estimate, found.choice
    near = (s for s in choice.search.by_score() if len(s) <= len(first.terms) and s != choice.best)
    for subset in islice(near, MAX_RIVALS):
        # One that is far worse under these weights cannot win under its own.
        if choice.search.found[subset] < min(64 * choice.rss, choice.total / 4):
            rival = Estimate(design, first.weighted, list(subset)).reweighted().reweighted()
            if rival.misfit < found.estimate.misfit / 2 and rival.unexplained < MOST_UNEXPLAINED**2:
                found = replace(found, estimate=rival, choice=replace(choice, best=subset))
    return found


def _first_guess(design: Design) -> np.ndarray:
    first = choose(design.unmodelled, design.plan, STRICT, rough=True)
    return Estimate(design, design.unmodelled, list(first.best)).model


def _from_derivatives(found: Fit) -> Fit:
    """Noisy columns gain little until the weights suit them. These starts give them a chance."""
    first, design = found.estimate, found.estimate.design
    linear = {flux.order: t for t, flux in enumerate(design.plan.fluxes) if flux.degree == 1}
    lost = first.unexplained >= LOST and first.misfit >= NOISE_ALLOWANCE
    has_high_order = any(flux.degree == 1 and flux.order >= 2 for flux in first.fluxes)
    if has_high_order and not lost:
        return found
    orders = {2, max(linear, default=2)} if lost else {2}
    for order in sorted(orders & linear.keys()):
        again = _alternate(design, single_term(design, linear[order]), STRICT)
        found = again if _is_better(again.estimate, found.estimate) else found
    return found


def _is_better(new: Estimate, old: Estimate) -> bool:
    """Each is judged by its own noise, and must not owe its fit to having more of that."""
    if new.unexplained >= old.unexplained:
        return False
    if max(new.misfit, old.misfit) < NOISE_ALLOWANCE:
        return sum(map(cost, new.fluxes)) < sum(map(cost, old.fluxes))
    return new.misfit < max(old.misfit / 2, NOISE_ALLOWANCE)


def single_term(design: Design, term: int) -> np.ndarray:
    """Its model, regressed the other way round so that its noise does not shrink it."""
    weighted = design.unmodelled
    model = np.zeros(weighted.columns.shape[1:], float if design.is_real else complex)
    overlap = np.vdot(weighted.columns[:, term, 0], weighted.target)
    overlap = overlap.real if design.is_real else overlap
    model[term, 0] = np.vdot(weighted.target, weighted.target).real / (overlap or 1)
    return model


def _is_worth_its_length(long: Estimate, short: Estimate) -> bool:
    """Whether the further terms remove most of the misfit, and change a coefficient markedly."""
    design = long.design
    change = np.einsum("rtf,tf->tr", design.columns, long.model - short.model)[short.terms]
    before = np.einsum("rtf,tf->tr", design.columns, short.model)[short.terms]
    power, whole = short.weighted.power, short.weighted.power(design.target)
    largest = max(power(a) / max(power(b), whole) for a, b in zip(change, before, strict=True))
    completes = short.misfit - 1 > COMPLETING * max(long.misfit - 1, 0.1)
    return largest > DIFFERENT**2 and (
        completes or short.unexplained > COMPLETING**2 * long.unexplained
    )


def _alternate(design: Design, model: np.ndarray, standard: Standard) -> Fit:
    """Stops when a round chooses the terms that its weights came from."""
    attempts = []
    for rounds in range(1, MAX_ROUNDS + 1):
        before = set(np.flatnonzero(model.any(axis=1)).tolist())
        weighted = design.weigh(model)
        choice = choose(weighted, design.plan, standard)
        estimate = Estimate(design, weighted, list(choice.best))
        if choice.best > before and not _earns_entry(estimate, before):
            kept = Estimate(design, weighted, list(before))
            return Fit(kept, choice, rounds, True)
        attempts.append(Fit(estimate, choice, rounds, choice.best == before))
        if attempts[-1].converged:
            return attempts[-1]
        model = estimate.model
    # The rounds go in a circle, between equations that the data hardly tells apart.
    return min(attempts[-2:], key=lambda attempt: len(attempt.estimate.terms))


def _earns_entry(longer: Estimate, before: set[int]) -> bool:
    """Once in, a noisy term lowers the weights in its own favour, so it is tested on entry."""
    shorter = Estimate(longer.design, longer.weighted, list(before))
    if shorter.misfit > NOISE_ALLOWANCE:
        return True
    added = [term not in before for term in longer.terms]
    if (longer.z_scores() < needed_z(longer))[added].all():
        return False
    return longer.reweighted().unexplained < 1.5 * shorter.unexplained


def needed_z(estimate: Estimate) -> np.ndarray:
    """How many standard errors from zero each term must stand."""
    return LEAST_Z * np.sqrt([cost(estimate.design.plan.fluxes[t]) for t in estimate.terms])
