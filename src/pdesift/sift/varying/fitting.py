"""Find the terms, and which of them vary, with ever more functions per coefficient."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pdesift.core.terms import Term, Variable
from pdesift.sift.candidates import Plan
from pdesift.sift.selection.choice import STRICT, Score, cost
from pdesift.sift.selection.prices import MAX_RIVALS, is_plain, price
from pdesift.sift.thresholds import (
    ELBOW,
    LONG_IF_VARYING,
    NEAR_TIE,
    NOISE_ALLOWANCE,
    PER_FUNCTION,
    SIGNIFICANT,
)
from pdesift.sift.varying.size_search import Sizes, SizeSearch
from pdesift.sift.verdict.weak_form import is_close
from pdesift.sift.weak_fit.answer import Answer
from pdesift.sift.weak_fit.design import Design, Weighted
from pdesift.sift.weak_fit.estimate import Estimate
from pdesift.sift.weak_fit.fitting import fit
from pdesift.sift.weak_form.variation import Variation
from pdesift.sift.weak_form.weak_library import WeakLibrary

# By the number of axes that the coefficients vary along, which is 0 if they vary with a field:
# the degrees of their polynomials, which are tried in turn...
LADDERS = {0: (4, 12), 1: (7, 27, 71), 2: (4, 10, 18)}
# ...and the most columns. Terms that were chosen come first, and then the plainest.
MOST_COLUMNS = {0: 600, 1: 800, 2: 1900}
MAX_ROUNDS = 3
# The search starts from this many of the equations in which a single term varies.
STARTS = 3
# A coefficient that varies only a little has this many functions.
FEW_FUNCTIONS = 6


def fit_varying(library: WeakLibrary, plan: Plan) -> Answer:
    axes = len(set(library.varying) & set(library.about["dims"]))
    plan = plan if axes else _free_of(plan, Variable(next(iter(library.varying))))
    answers, start = list[Answer](), fit(Design(library, plan)).estimate
    for degree in LADDERS[axes]:
        variation = Variation.over(library.patches, list(library.varying), degree)
        if answers and len(variation) > start.weighted.numbers / 4:
            break
        offered = _promising(plan, start, MOST_COLUMNS[axes] // len(variation))
        answers.append(_alternate(Design(library, offered, variation), start))
        estimate = answers[-1].estimate
        exhausted = estimate.places[1].max() >= 0.7 * len(variation)
        if not exhausted and (estimate.misfit < NOISE_ALLOWANCE or len(answers) > 1):
            break
        # With too few functions for the true terms, others stand in, and would mislead.
        if (
            len(estimate.terms) < LONG_IF_VARYING
            and is_close(estimate.misfit, estimate.unexplained)
            and not exhausted
        ):
            start = estimate
    return answers[-1]


def _free_of(plan: Plan, field: Variable) -> Plan:
    """Without the terms that are another one times a power of the field, as that one may vary."""
    offered = {term for flux in plan.fluxes if len(flux.expansion) == 1 for term in flux.expansion}

    def is_covered(term: Term) -> bool:
        plain = Term(tuple(p for p in term.powers if Term((p,)).variables != {field}))
        return plain != term and plain in offered

    return plan.only(
        t for t, flux in enumerate(plan.fluxes) if not any(map(is_covered, flux.expansion))
    )


def _promising(plan: Plan, estimate: Estimate, room: int) -> Plan:
    """With the chosen terms, and the cheapest others up to `room` in all."""
    chosen = [plan.fluxes.index(flux) for flux in estimate.fluxes]
    others = sorted(set(range(len(plan.fluxes))) - set(chosen), key=lambda t: price(plan.fluxes[t]))
    return plan.only([*chosen, *others][: max(room, len(chosen) + 1)])


def _alternate(design: Design, before: Estimate) -> Answer:
    """Alternate between choosing the sizes and weighting the rows by the noise that they imply."""
    plan, model = design.plan, np.zeros(design.columns.shape[1:], before.model.dtype)
    places = [plan.fluxes.index(flux) for flux in before.fluxes]
    model[places, : before.design.functions] = before.model[before.terms]
    sizes: Sizes = tuple(np.count_nonzero(model, axis=1).tolist())
    plain = [is_plain(flux) for flux in plan.fluxes]
    for rounds in range(1, MAX_ROUNDS + 1):
        # A model that misses by far says nothing of the noise, and its weights would favour it.
        rough = design.unmodelled
        lost = rounds == 1 and rough.power(design.residual(model)) > rough.power(design.target)
        weighted, previous = (
            replace(rough, knows_its_noise=False) if lost else design.weigh(model),
            sizes,
        )
        search = _search(design, weighted, sizes, plain)
        optima = sorted(set(_optima(search, sizes, plain)), key=search.scores.__getitem__)
        sizes = search.polished(optima[0])
        model = _estimate(design, weighted, sizes).model
        if converged := not lost and np.array_equal(np.minimum(sizes, 2), np.minimum(previous, 2)):
            break
    estimate, sizes = _pruned(_estimate(design, design.weigh(model), sizes), sizes, search)

    without = [search.by_size(sizes, term)[0] for term in estimate.terms]
    shorter = estimate.misfit * weighted.numbers * min(without) / search.found[optima[0]]
    others = _distinct(plan, sizes, _rivals(search, optima, sizes, plain))
    rivals = [_estimate(design, weighted, other) for other in others]
    total, by_size = search.gram[-1, -1].real, dict[int, float]()
    for other, rss in sorted(search.found.items(), key=lambda item: -item[1]):
        by_size[int(np.count_nonzero(other))] = float(rss / total) ** 0.5
    return Answer(
        _estimate(design, estimate.weighted, _generous(sizes, design.degrees)),
        shorter,
        rounds,
        converged,
        rivals=rivals,
        residual_by_size=dict(sorted(by_size.items())),
    )


def _generous(sizes: Sizes, degrees: np.ndarray) -> Sizes:
    """Two degrees more, so that the error band also covers what was left out. One would add nothing
    to a coefficient that is even or odd."""
    last = degrees.take([size - 1 + size // 10 for size in sizes], mode="clip")
    longer = np.searchsorted(degrees, last + 2, side="right").tolist()
    return tuple(new if old > 1 else old for old, new in zip(sizes, longer, strict=True))


def _rivals(search: SizeSearch, optima: list[Sizes], best: Sizes, plain: list[bool]) -> list[Sizes]:
    """Ties, and short equations that fit without one of its terms, as many do for one mode."""
    rivals = [
        other for other in optima[1:] if search.scores[other] < search.scores[optima[0]] + NEAR_TIE
    ]
    for banned in set(np.flatnonzero(best).tolist()).difference(search.forced):
        order = [
            term for term in np.argsort(-search.costs).tolist() if plain[term] and term != banned
        ]
        start = tuple(
            min(search.functions, FEW_FUNCTIONS) * (term in order) for term in range(len(best))
        )
        other = search.descend(start, order) if order and not search.forced else best
        short = np.count_nonzero(other) < LONG_IF_VARYING and sum(other) < sum(best) + 30
        if short and search.found.get(other, np.inf) < 1.2 * search.found[optima[0]]:
            rivals.append(other)
    return rivals


def _distinct(plan: Plan, best: Sizes, others: list[Sizes]) -> list[Sizes]:
    """Without those that only rewrite an earlier one, or add to it."""
    kept: dict[frozenset, Sizes] = {}
    for sizes in (best, *others):
        pairs = zip(plan.fluxes, sizes, strict=True)
        form = frozenset((t, size > 1) for flux, size in pairs if size for t in flux.expansion)
        if not any(earlier <= form for earlier in kept):
            kept[form] = sizes
    return list(kept.values())[1 : MAX_RIVALS + 1]


def _pruned(estimate: Estimate, sizes: Sizes, search: SizeSearch) -> tuple[Estimate, Sizes]:
    """A noisy term lowers the weights in its own favour. The equation without it gets its own."""
    design = estimate.design
    for term in sorted(estimate.terms, key=lambda term: -design.plan.fluxes[term].order):
        rss = search.by_size(sizes, term)
        if (
            len(estimate.terms) == 1
            or term in design.plan.forced
            or rss[0] > ELBOW**2 * rss[sizes[term]]
        ):
            continue
        fewer = (*sizes[:term], 0, *sizes[term + 1 :])
        other = _estimate(design, estimate.weighted, fewer)
        for _ in range(2):
            other = _estimate(design, design.weigh(other.model), fewer)
        allowed = SIGNIFICANT + 2 * PER_FUNCTION * (sizes[term] - 1)
        if other.misfit < max(estimate.misfit, 1) * (1 + allowed / estimate.weighted.numbers):
            estimate, sizes = other, fewer
    return estimate, sizes


def _search(design: Design, weighted: Weighted, latest: Sizes, plain: list[bool]) -> SizeSearch:
    """The noise's level is known only roughly, so a generous equation sets it."""
    costs = np.array([cost(flux) for flux in design.plan.fluxes])
    total = weighted.sum_of_squares(design.target)
    search = SizeSearch(weighted, costs, design.plan.forced, Score(weighted, total, 1.0, STRICT))
    generous = tuple(
        max(own, min(design.functions, FEW_FUNCTIONS) * p)
        for own, p in zip(latest, plain, strict=True)
    )
    least = search.by_size(generous, 0)[generous[0]] / max(weighted.numbers - sum(generous), 1)
    search.score = Score(
        weighted, total, min(least, 1.5) if weighted.knows_its_noise else 1e-300, STRICT
    )
    return search


def _optima(search: SizeSearch, latest: Sizes, plain: list[bool]) -> Iterator[Sizes]:
    """From the latest choice, from all plain terms varying a little, and from one varying."""
    dearest_first = np.argsort(-search.costs).tolist()
    offered = tuple(int(p or own > 0) for p, own in zip(plain, latest, strict=True))
    yield search.descend(latest, dearest_first)
    yield search.descend(
        tuple(min(search.functions, FEW_FUNCTIONS) * each for each in offered), dearest_first
    )
    singles = {term: search.resized(offered, term) for term in np.flatnonzero(offered).tolist()}
    for term in sorted(singles, key=lambda term: search.scores[singles[term]])[:STARTS]:
        yield search.descend(singles[term], sorted(dearest_first, key=lambda other: other == term))


def _estimate(design: Design, weighted: Weighted, sizes: Sizes) -> Estimate:
    return Estimate(design, weighted, np.flatnonzero(sizes).tolist(), sizes)
