"""Alternate between choosing terms and weighting the rows by the chosen model's noise."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pdesift.sift.selection.beam import Subset
from pdesift.sift.selection.choice import LENIENT, STRICT, Choice, Standard, choose, cost
from pdesift.sift.weak_fit.design import Design
from pdesift.sift.weak_fit.estimate import NOISE_ALLOWANCE, Estimate

MAX_ROUNDS = 4
# A fit that leaves this share of the variance is tried again from another start.
LOST = 0.02
# A constant coefficient must stand this many standard errors from zero, times its term's cost.
LEAST_Z = 3.5
# A longer equation, chosen by the lenient standard, replaces the strict one if it replaces a term
# as large as `DIFFERENT` times the left-hand side, and leaves only one part in `COMPLETING` of the
# misfit beyond the noise.
DIFFERENT = 0.3
COMPLETING = 8.0


@dataclass
class Fit:
    estimate: Estimate
    choice: Choice
    rounds: int
    converged: bool
    # The terms that a flaw of the data could have made.
    minor: Subset = Subset()


def fit(design: Design, start: np.ndarray | None = None) -> Fit:
    strict = _alternate(design, _first_guess(design, STRICT) if start is None else start, STRICT)
    for guess in _other_guesses(design) if start is None else ():
        if strict.estimate.unexplained < LOST or strict.estimate.misfit < NOISE_ALLOWANCE:
            break
        again = _alternate(design, guess(), STRICT)
        if (
            again.estimate.misfit < strict.estimate.misfit / 2
            and again.estimate.unexplained < strict.estimate.unexplained
        ):
            strict = again
    short, choice = strict.estimate, strict.choice
    beyond_noise = max(choice.least_rss - choice.from_noise, 0)
    if choice.rss < NOISE_ALLOWANCE * choice.from_noise + COMPLETING * beyond_noise:
        return strict
    lenient = _alternate(design, short.model, LENIENT)
    return lenient if _is_worth_its_length(lenient.estimate, short) else strict


def _first_guess(design: Design, standard: Standard) -> np.ndarray:
    first = choose(design.unmodelled, design.plan, standard, rough=True)
    return Estimate(design, design.unmodelled, list(first.best)).model


def _other_guesses(design: Design) -> list[Callable[[], np.ndarray]]:
    """Noisy columns gain little until the weights suit them. These starts give them a chance."""

    def longer() -> np.ndarray:
        return _alternate(design, _first_guess(design, LENIENT), LENIENT).estimate.model

    def highest_derivative() -> np.ndarray:
        fluxes = design.plan.fluxes
        term = max(range(len(fluxes)), key=lambda t: (fluxes[t].degree == 1, fluxes[t].order))
        return single_term(design, term)

    return [longer, highest_derivative]


def single_term(design: Design, term: int) -> np.ndarray:
    """Its model, regressed the other way round so that its noise does not shrink it."""
    weighted = design.unmodelled
    model = np.zeros(weighted.columns.shape[1:], float if design.is_real else complex)
    overlap = np.vdot(weighted.columns[:, term, 0], weighted.target)
    overlap = overlap.real if design.is_real else overlap
    model[term, 0] = np.vdot(weighted.target, weighted.target).real / (overlap or 1)
    return model


def _is_worth_its_length(long: Estimate, short: Estimate) -> bool:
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
        if design.functions == 1 and choice.best > before and not _earns_entry(estimate, before):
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
    design = longer.design
    shorter = Estimate(design, longer.weighted, list(before))
    if shorter.misfit > NOISE_ALLOWANCE:
        return True
    added = [term not in before for term in longer.terms]
    if (longer.z_scores() < needed_z(longer))[added].all():
        return False
    settled = Estimate(design, design.weigh(longer.model), longer.terms)
    return settled.unexplained < 1.5 * shorter.unexplained


def needed_z(estimate: Estimate) -> np.ndarray:
    return LEAST_Z * np.sqrt([cost(estimate.design.plan.fluxes[t]) for t in estimate.terms])
