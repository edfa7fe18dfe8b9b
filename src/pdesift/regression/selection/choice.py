"""Which set of terms is best, given how well each fits and how much noise there is."""

from dataclasses import dataclass

import numpy as np

from pdesift.library.weak_form.candidates import Flux, Plan
from pdesift.regression.selection.beam import Subset, SubsetSearch
from pdesift.regression.selection.design import Weighted

# Where noise limits the fit, a term must lower chi-square by this much, and more if it varies.
SIGNIFICANT = 16.0
PER_FUNCTION = 3.0
# Where it does not, a term must lower the logarithm of the remaining misfit by this much.
WORTHWHILE = 0.5
# Simulated and measured data both carry small systematic errors, which spare terms would absorb.
# So a misfit under this share of the left-hand side is not pursued...
NEGLIGIBLE = 2e-3
# ...unless a weak term, of no higher order than the others, divides the misfit by this.
DECISIVE = 100.0
# Sets whose misfit is within this many terms' worth of the best are near ties.
NEAR_TIE = 1.0
WIDTH = 24


def cost(flux: Flux) -> float:
    """One per term, and a little more for a complicated one, which decides ties."""
    return 0.9 + 0.04 * flux.order + 0.06 * flux.degree + 0.03 * len(flux.expansion)


@dataclass
class Choice:
    """Sums of squares are in units of the noise's variance."""

    best: Subset
    rivals: list[Subset]
    rss_by_size: dict[int, float]
    ranking: list[int]  # all terms that the search met, the most promising first
    rss: float
    least_rss: float  # with every term, plus what the spare ones take from the noise
    total: float


def choose(weighted: Weighted, plan: Plan, calibrated: bool = True) -> Choice:
    """Search the subsets. Unless the weights are `calibrated`, the best fit stands in for the noise."""
    triangle = weighted.compress()
    _, terms, functions = weighted.columns.shape
    per_function = 1 if weighted.is_real else 2
    total = float(np.vdot(triangle[:, -1], triangle[:, -1]).real) + 1e-300
    spare = weighted.numbers - per_function * terms * functions
    least = abs(triangle[-1, -1]) ** 2 * weighted.numbers / spare if spare > 0 else 0.0
    unit = least / weighted.numbers
    unit = float(np.clip(unit, 0.8, 1.5)) if calibrated else unit
    from_noise = min(least, unit * weighted.numbers)
    significant = unit * (SIGNIFICANT + PER_FUNCTION * (per_function * functions - 1))
    costs = np.array([cost(flux) for flux in plan.fluxes])

    def search(negligible: float) -> SubsetSearch:
        slack = significant / WORTHWHILE + negligible**2 * total

        def score(rss: np.ndarray, spent: np.ndarray) -> np.ndarray:
            excess = (rss - from_noise) / slack
            return np.log1p(np.maximum(excess, 0)) + np.minimum(excess, 0) + WORTHWHILE * spent

        subsets = SubsetSearch(triangle, costs, frozenset(plan.forced), score, 0.1 * slack)
        subsets.run(WIDTH if functions == 1 else WIDTH // 4, least)
        return subsets

    subsets = search(NEGLIGIBLE)
    best = subsets.best()
    if subsets.found[best] > DECISIVE**2 * least:
        finer = search(NEGLIGIBLE / DECISIVE)
        other = finer.best()
        orders = [max(plan.fluxes[term].order for term in subset) for subset in (other, best)]
        if DECISIVE**2 * finer.found[other] < subsets.found[best] and orders[0] <= orders[1]:
            subsets, best = finer, other

    by_score = sorted(subsets.scores, key=subsets.scores.__getitem__)
    rss_by_size: dict[int, float] = {}
    leaders = []
    for subset in sorted(subsets.found, key=subsets.found.__getitem__):
        if len(subset) not in rss_by_size:
            rss_by_size[len(subset)] = subsets.found[subset]
            leaders.append(subset)
    ranking = dict.fromkeys(
        t for s in (best, *sorted(leaders, key=len), *by_score) for t in sorted(s)
    )
    rivals = _rivals(subsets, by_score, plan)
    return Choice(
        best,
        rivals,
        dict(sorted(rss_by_size.items())),
        list(ranking),
        subsets.found[best],
        least,
        total,
    )


def _rivals(subsets: SubsetSearch, by_score: list[Subset], plan: Plan) -> list[Subset]:
    """Other equations that fit about as well: not the best one rewritten, or with a spare term."""

    def misfit(subset: Subset) -> float:
        return subsets.scores[subset] - WORTHWHILE * sum(subsets.costs[term] for term in subset)

    best = by_score[0]
    limit = misfit(best) + NEAR_TIE * WORTHWHILE
    listed, rivals = [{t for term in best for t in plan.fluxes[term].expansion}], []
    for subset in by_score[1:]:
        if len(rivals) == 5 or subsets.scores[subset] > subsets.scores[best] + 3 * WORTHWHILE:
            break
        if len(subset) > len(best) + 1 or misfit(subset) > limit:
            continue
        expanded = {t for term in subset for t in plan.fluxes[term].expansion}
        if not any(other <= expanded for other in listed):
            listed.append(expanded)
            rivals.append(subset)
    return rivals
