"""Coefficients that vary along one dimension, as polynomials of a degree that the data supports."""

import numpy as np

from pdesift.sift.candidates import Plan
from pdesift.sift.thresholds import NOISE_ALLOWANCE, PER_FUNCTION
from pdesift.sift.weak_fit.design import Design
from pdesift.sift.weak_fit.estimate import Estimate
from pdesift.sift.weak_fit.fitting import Fit, fit
from pdesift.sift.weak_form.weak_library import WeakLibrary

# Polynomials per coefficient. As they grow in number, unpromising terms drop out of the search.
LADDER = (4, 8, 16, 28, 44, 72)
MAX_COLUMNS = 500


def fit_varying(library: WeakLibrary, plan: Plan) -> Fit:
    best = fit(Design(library, plan, LADDER[0]))
    latest, stalled = best, 0
    for functions in LADDER[1:]:
        design = latest.estimate.design
        room = min(MAX_COLUMNS, latest.estimate.weighted.numbers // 3) // functions
        if room <= len(best.estimate.terms) or stalled == 2:
            break
        kept = sorted({*latest.choice.ranking()[:room], *design.plan.forced})
        start = np.pad(latest.estimate.model[kept], [(0, 0), (0, functions - design.functions)])
        latest = fit(Design(library, design.plan.only(kept), functions), start)
        stalled = 0 if _is_better(latest.estimate, best.estimate) else stalled + 1
        best = best if stalled else latest
    return best


def _is_better(new: Estimate, old: Estimate) -> bool:
    """Judged by the same weights, does the new model fit enough better for its extra freedom?"""
    gain = new.weighted.power(old.design.residual(old.model)) - new.misfit
    new_size, old_size = (len(e.terms) * (e.design.functions + 4) for e in (new, old))
    price = PER_FUNCTION * max(new.misfit, 0.8) * (new_size - old_size)
    # Errors that are not noise give way a little to any extra freedom.
    return gain > max(price / new.weighted.numbers, 0.3 * (new.misfit - NOISE_ALLOWANCE))
