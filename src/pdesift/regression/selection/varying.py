"""Coefficients that vary along one dimension, as polynomials of a degree that the data supports."""

from dataclasses import replace

import numpy as np

from pdesift.library.weak_form.candidates import Plan
from pdesift.library.weak_form.system import WeakLibrary
from pdesift.regression.selection.choice import PER_FUNCTION
from pdesift.regression.selection.design import Design, Weighted
from pdesift.regression.selection.fitting import Fit, fit

# Polynomials per coefficient. As they grow in number, unpromising terms drop out of the search.
LADDER = (4, 8, 16, 28, 44, 72)
MAX_COLUMNS = 500


def fit_varying(library: WeakLibrary, plan: Plan) -> Fit:
    best = fit(Design(library, plan, LADDER[0]))
    latest, stalled = best, 0
    for functions in LADDER[1:]:
        room = min(MAX_COLUMNS, latest.weighted.numbers // 3) // functions
        if room <= len(best.terms) or stalled == 2:
            break
        kept, previous = latest.choice.ranking[:room], latest.design.plan
        kept = sorted({*kept, *previous.forced})
        shortlist = replace(
            previous,
            fluxes=tuple(previous.fluxes[term] for term in kept),
            forced=tuple(map(kept.index, previous.forced)),
        )
        start = np.pad(latest.model[kept], [(0, 0), (0, functions - latest.design.functions)])
        latest = fit(Design(library, shortlist, functions), start)
        stalled = 0 if _is_better(latest, best) else stalled + 1
        best = best if stalled else latest
    return best


def _is_better(new: Fit, old: Fit) -> bool:
    """Judged by the same weights, does the new model fit enough better for its extra freedom?"""
    rss = [
        2 * np.sum(np.abs(f.design.residual(f.model)) ** 2 / new.weighted.variance)
        for f in (new, old)
    ]
    sizes = [len(f.terms) * (f.design.functions + 4) for f in (new, old)]
    unit = max(rss[0] / new.weighted.numbers, 0.8)
    return bool(rss[1] - rss[0] > PER_FUNCTION * unit * (sizes[0] - sizes[1]))


def needed_functions(weighted: Weighted, terms: list[int]) -> np.ndarray:
    """Which polynomials each term needs: (term, function). A constant coefficient keeps one."""
    triangle = weighted.compress(terms)
    unit = abs(triangle[-1, -1]) ** 2 / weighted.numbers
    needed = np.ones((len(terms), weighted.columns.shape[2]), bool)
    columns = np.arange(needed.size).reshape(needed.shape)
    for term in [*range(len(terms))] * 2:
        own = columns[term][needed[term]]
        order = [*np.setdiff1d(columns[needed], own), *own, needed.size]
        # With this term's polynomials last, the factor shows what each of them adds.
        gains = np.abs(np.linalg.qr(triangle[:, order], mode="r")[-len(own) - 1 : -1, -1]) ** 2
        needed[term, np.argmax(np.cumsum(gains - 2 * PER_FUNCTION * unit)) + 1 :] = False
    return needed
