"""Which set of terms is best, given how well each fits and how much noise there is."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pdesift.sift.candidates import Plan
from pdesift.sift.fluxes import Candidate
from pdesift.sift.selection.beam import Subset, SubsetSearch
from pdesift.sift.selection.prices import MAX_RIVALS, price
from pdesift.sift.thresholds import NEAR_TIE, OVERSTATED, PER_FUNCTION, SIGNIFICANT
from pdesift.sift.weak_fit.design import Weighted

# Sets may tie once they are weighted by their own noise, if they miss by less than this share of
# the left-hand side.
CLOSE = 0.05
BEAM_WIDTH = 16


class Standard(NamedTuple):
    """What a term must achieve where errors other than noise limit the fit."""

    # It must lower the logarithm of the misfit beyond the noise by this much...
    worthwhile: float
    # ...and a misfit under this share of the left-hand side is not pursued.
    negligible: float


# Simulated and measured data both carry small systematic errors, which spare terms would absorb.
STRICT = Standard(0.8, 3e-3)
LENIENT = Standard(0.27, 2e-5)


def cost(flux: Candidate) -> float:
    """About one for a plain term."""
    return price(flux) / 10.5


class Score:
    """In terms' worth, lowest best. It is linear in chi-square near the noise, whose variance is
    `unit`, and logarithmic far above it. `total` is the left-hand side's sum of squares, and
    `margin` multiplies the gain that a term needs."""

    def __init__(
        self, weighted: Weighted, total: float, unit: float, standard: Standard, margin: float = 1
    ) -> None:
        self.from_noise = unit * weighted.numbers * weighted.knows_its_noise
        self.worthwhile = standard.worthwhile
        significant = unit * margin * (SIGNIFICANT + PER_FUNCTION * (not weighted.is_real))
        self.slack = significant / standard.worthwhile + standard.negligible**2 * total

    def __call__(self, rss: np.ndarray, spent: np.ndarray) -> np.ndarray:
        excess = (rss - self.from_noise) / self.slack
        return (np.log1p(np.maximum(excess, 0)) + np.minimum(excess, 0)) / self.worthwhile + spent


@dataclass
class Choice:
    """Sums of squares are in units of the noise's variance."""

    search: SubsetSearch
    plan: Plan
    best: Subset
    from_noise: float
    least_rss: float  # with every term, plus what the spare ones take from the noise
    total: float

    @property
    def rss(self) -> float:
        return self.search.found[self.best]

    def leaders(self) -> list[Subset]:
        """The best-fitting set of each size, as long as size helps."""
        leaders: list[Subset] = []
        for subset, rss in sorted(
            self.search.found.items(), key=lambda item: (len(item[0]), item[1])
        ):
            if not leaders or (
                len(subset) > len(leaders[-1]) and rss <= self.search.found[leaders[-1]]
            ):
                leaders.append(subset)
        return leaders

    def residual_by_size(self) -> dict[int, float]:
        """As a share of the left-hand side, to a few terms past the best."""
        rss = self.search.beyond(self.best, 3)
        for subset in self.leaders():
            rss[len(subset)] = min(self.search.found[subset], rss.get(len(subset), np.inf))
        return {size: (rss[size] / self.total) ** 0.5 for size in sorted(rss)}

    def rivals(self) -> Iterator[Subset]:
        """Other short equations, best first, that may fit about as well as the best.

        The best one rewritten, or with a spare term, does not count as another equation.
        """
        scores = self.search.scores

        def misfit(subset: Subset) -> float:
            return scores[subset] - sum(self.search.costs[term] for term in subset)

        tie = misfit(self.best) + NEAR_TIE
        listed = [self.plan.products(self.best)]
        for subset in self.search.by_score():
            if len(listed) > MAX_RIVALS:
                return
            if len(subset) > len(self.best) + 1:
                continue
            if misfit(subset) > tie and self.search.found[subset] >= CLOSE**2 * self.total:
                continue
            expanded = self.plan.products(subset)
            as_good = scores[subset] < scores[self.best] + 0.25
            if expanded not in listed and (
                as_good or not any(other <= expanded for other in listed)
            ):
                listed.append(expanded)
                yield subset


def choose(weighted: Weighted, plan: Plan, standard: Standard, rough: bool = False) -> Choice:
    """Search the subsets. With `rough` weights, the fit of all terms stands in for the noise."""
    triangle = weighted.compress()
    terms = len(plan.fluxes)
    total = float(np.vdot(triangle[:, -1], triangle[:, -1]).real) + 1e-300
    spare = weighted.numbers - terms * (1 if weighted.is_real else 2)
    least = abs(triangle[-1, -1]) ** 2 * weighted.numbers / spare if spare > 0 else 0.0
    unit = least / weighted.numbers if rough else min(max(least / weighted.numbers, 1.0), 1.5)
    if spare > weighted.numbers / 2 and least < OVERSTATED * weighted.numbers:
        unit = min(unit, least / weighted.numbers / OVERSTATED)
    score = Score(weighted, total, unit, standard, 3 if rough else 1)
    from_noise, slack = score.from_noise, score.slack
    costs, plainest = _costs(plan)
    search = SubsetSearch(triangle, costs, frozenset(plan.forced), score, 0.2 * slack)
    search.grow(
        BEAM_WIDTH // 3 if rough else BEAM_WIDTH,
        max(least, 0.8 * from_noise),
        beyond=0 if rough else 1,
    )
    # Terms that nearly cancel gain little until all are in, so growing a set can miss them.
    if search.found[search.best()] > 1.2 * max(least, from_noise) + 3 * slack:
        for start in (plainest, range(terms)):
            search.shrink(start)
    return Choice(search, plan, _lowest_degree(search, plan), from_noise, least, total)


def _lowest_degree(search: SubsetSearch, plan: Plan) -> Subset:
    """The best set, or its tie of lower degree: with an offset, u**2 is nearly a line in u."""
    best = search.best()

    def kinds(subset: Subset) -> list[tuple[int, float]]:
        return sorted((plan.fluxes[term].order, plan.fluxes[term].surcharge) for term in subset)

    ties = [
        subset
        for subset, score in search.scores.items()
        if score < search.scores[best] + NEAR_TIE and kinds(subset) == kinds(best)
    ]
    return min(ties, key=lambda s: (sum(plan.fluxes[t].degree for t in s), search.scores[s]))


@lru_cache(maxsize=32)
def _costs(plan: Plan) -> tuple[np.ndarray, list[int]]:
    """Each term's cost, and the plainest terms: those of reaction, drift and diffusion."""
    plain = [not f.order or (f.degree == 1 and f.order <= 2) for f in plan.fluxes]
    return np.array([cost(flux) for flux in plan.fluxes]), np.flatnonzero(plain).tolist()
