"""Where the equations of a result stand: which call for a wider search, and which are better."""

from collections import defaultdict

import numpy as np

from pdesift.core.result import Equation, Result
from pdesift.core.terms import Variable
from pdesift.sift.thresholds import NOISE_ALLOWANCE, WORTH_WIDENING


def ranks(result: Result) -> np.ndarray:
    """Per equation: 0 if it leaves only noise, 1 if it leaves more, and 2 if it does not fit."""
    pairs = zip(result.equations, result.diagnostics["within_noise"], strict=True)
    return np.array([2 - equation.fits - within for equation, within in pairs])


def excesses(result: Result) -> np.ndarray:
    """Per equation: the share of the left-hand side's variance that it misses beyond the noise."""
    misfits = np.square(result.diagnostics["misfit_over_noise"]).clip(NOISE_ALLOWANCE)
    return np.array([1 - (e.explained or 0) for e in result.equations]) * (
        1 - NOISE_ALLOWANCE / misfits
    )


def unsettled(result: Result, allowed_miss: float = WORTH_WIDENING) -> np.ndarray:
    series = [_looks_like_a_series(equation, result.dims) for equation in result.equations]
    return (ranks(result) > 0) | (excesses(result) > allowed_miss**2) | series


def settles(new: Result, old: Result) -> bool:
    """Freedom improves any approximate equation, so a wider one counts only if it leaves noise."""
    after, before = ranks(new), ranks(old)
    return bool((after <= before).all() and (not before.any() or before[after == 0].any()))


def _looks_like_a_series(equation: Equation, dims: list[str]) -> bool:
    """In minor terms, in a coordinate, or in powers other than a common pair like u - u**3."""
    field, powers = Variable(equation.lhs.name), defaultdict(set)
    for term in equation.coefficients:
        factors = dict(term.powers)
        if any(factors.get(Variable(dim), 0) > 0 for dim in dims):
            return True
        own = factors.pop(field, 0)
        powers[tuple(factors.items())].add(own)
    in_powers = any(len(own) > 1 + (1 in own) or own == {3} for own in powers.values())
    return in_powers or len(equation.minor) > 1
