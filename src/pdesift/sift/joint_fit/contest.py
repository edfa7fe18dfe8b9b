"""Rival equations fitted under the same weights, while their coupling to the field tightens.

A loose coupling has few local minima, but favours wrong equations. A tight one is the true test.
"""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Generic, TypeVar

import numpy as np

from pdesift.core.errors import InputError
from pdesift.core.progress import track
from pdesift.sift.joint_fit.gauss_newton import Solution, minimise
from pdesift.sift.joint_fit.lack_of_fit import dispersion, excess_misfit, noise_share
from pdesift.sift.joint_fit.tuning import refine, tune

Key = TypeVar("Key", bound=Hashable)
# The tight coupling is repeated until neither the leader nor the noise changes.
COUPLINGS = (0.5, 1.0, 1.0, 1.0, 1.0)
# So many of the best go on to the next weights, and so many that are shorter than all above them.
CARRIED, CARRIED_SHORTER = 3, 2
# They must be within this score of the leader, or within `NEAR` if they are longer than it.
OUT_OF_REACH, NEAR = 300.0, 7.0
# A misfit beyond the noise counts by its logarithm, times this. A term must then about halve it.
MISFIT_WEIGHT = 13.0
# The price of an equation that cannot be integrated forward.
ILL_POSED = 20.0


def damped(excess: float) -> float:
    """What a chi-square beyond the noise adds to a score."""
    return MISFIT_WEIGHT * float(np.log1p(excess / MISFIT_WEIGHT))


@dataclass(eq=False)
class Contender(Generic[Key]):
    key: Key
    solution: Solution
    # Minus twice the logarithm of its probability before the data is seen.
    price: float


class Contest(Generic[Key]):
    def __init__(self) -> None:
        self.contenders: dict[Key, Contender[Key]] = {}
        # If the leader leaves more than noise: the deviance that noise alone would give, and the
        # noise's share of the variance that the samples are weighted by.
        self.floor, self.unit = np.inf, 1.0

    def score(self, contender: Contender[Key]) -> float:
        """Minus twice the logarithm of its probability, up to a constant."""
        solution = contender.solution
        return self.evidence(solution.deviance) + contender.price + ILL_POSED * solution.ill_posed

    def evidence(self, deviance: float) -> float:
        """The deviance as it counts in the score."""
        if self.floor == np.inf:
            return deviance
        excess = (deviance - self.floor) / self.unit
        return min(excess, 0) + damped(max(excess, 0))

    def room(self, score: float) -> float:
        """By how much a deviance may exceed the leader's, if its evidence may by `score`."""
        if self.floor == np.inf:
            return score
        deviance = self.leader.solution.deviance
        evidence = self.evidence(deviance) + score
        excess = MISFIT_WEIGHT * np.expm1(min(max(evidence, 0) / MISFIT_WEIGHT, 50))
        return float(self.floor + (excess + min(evidence, 0)) * self.unit - deviance)

    def ranking(self) -> list[Contender[Key]]:
        if not self.contenders:
            raise InputError(
                "No field obeys the equation with finite values: check its terms, or give its "
                "parameters a `start`."
            )
        return sorted(self.contenders.values(), key=self.score)

    @property
    def leader(self) -> Contender[Key]:
        return self.ranking()[0]

    def enter(
        self, key: Key, start: Solution, price: float, steps: int = 8, hopeless: float = np.inf
    ) -> None:
        """Fit an equation, unless its terms overflow or its cost will stay above `hopeless`."""
        with suppress(np.linalg.LinAlgError):
            solution = minimise(start, steps, hopeless)
            if solution.promise <= hopeless and np.isfinite(solution.deviance):
                self.contenders[key] = Contender(key, solution, price)
                solution.release()

    def drop_duplicates(self) -> None:
        """Of fits from different starts, keep those that ended at different costs."""
        for better, worse in pairwise(self.ranking()):
            if self.score(worse) < self.score(better) + 1:
                del self.contenders[worse.key]

    def tighten(self, explore: Callable[[float], None] = lambda _: None) -> None:
        """`explore(coupling)` may enter more equations, each time that the weights have changed."""
        for coupling in track(COUPLINGS, "Fitting field and equation"):
            leader, others = self.leader, self._worth_carrying()
            best, before = leader.solution, leader.solution.problems
            tight = before[0].coupling == 1
            with suppress(np.linalg.LinAlgError):
                best = tune(best)
                if tight and (finer := refine(best, dispersion(best))) is not best:
                    best = tune(finer)
            if not tight:
                best = best.under([replace(p, coupling=coupling) for p in best.problems])
            self._restart(replace(leader, solution=best), others)
            explore(coupling)
            falls = [a.variances / b.variances for a, b in zip(before, best.problems, strict=True)]
            if tight and self.leader.key == leader.key and np.concatenate(falls).max() < 2:
                break

    def _worth_carrying(self) -> list[Contender[Key]]:
        leader, *others = self.ranking()
        kept: list[Contender[Key]] = []
        shortest = length = len(leader.solution.values)
        for other in others:
            own = len(other.solution.values)
            behind = self.score(other) - self.score(leader)
            places = CARRIED - 1 + CARRIED_SHORTER * (own < shortest)
            if behind < (NEAR if own > length else OUT_OF_REACH) and len(kept) < places:
                kept.append(other)
                shortest = min(shortest, own)
        return kept

    def _restart(self, leader: Contender[Key], others: Sequence[Contender[Key]]) -> None:
        """Fit them all under the leader's new weights."""
        problems = leader.solution.problems
        self.contenders, self.floor, self.unit = {}, np.inf, 1.0
        self.enter(leader.key, leader.solution, leader.price)
        if self.contenders and (excess := excess_misfit(best := self.leader.solution)):
            self.floor, self.unit = best.deviance - excess, noise_share(best)
        for other in others:
            self.enter(other.key, other.solution.under(problems), other.price)
