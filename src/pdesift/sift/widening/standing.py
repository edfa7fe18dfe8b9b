"""Where the equations of a result stand: which call for a wider search, and which are better."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product

import numpy as np

from pdesift.core.result import Equation, Result
from pdesift.core.terms import Function, Variable
from pdesift.sift.selection.choice import STRICT
from pdesift.sift.thresholds import NEAR_TIE, NOISE_ALLOWANCE, VARYING_COST, WORTH_WIDENING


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
    """Per equation: whether it calls for a wider search."""
    series = [_looks_like_a_series(equation, result) for equation in result.equations]
    return (ranks(result) > 0) | (excesses(result) > allowed_miss**2) | series


def settles(new: Result, old: Result, changed: Sequence[bool]) -> bool:
    """Freedom improves any approximate equation, so a wider one must leave only noise."""
    after = ranks(new)
    return bool((after <= ranks(old)).all() and (after[list(changed)] == 0).any())


def is_far_better(new: Result, old: Result) -> bool:
    """Whether none stands worse, and one that missed leaves only noise or scores clearly better."""
    after, before = ranks(new), ranks(old)
    pairs = zip(new.equations, old.equations, strict=True)
    gains = np.array([_gain(*pair) for pair in pairs])
    better = (gains > NEAR_TIE) & (after < 2) | (after == 0)
    return bool((after <= before).all() and better[before > 0].any())


def _gain(new: Equation, old: Equation) -> float:
    """The time derivative of an equation that nearly fits can score better, and says no more."""
    higher = len(new.lhs.derivative) > len(old.lhs.derivative)
    return 0.0 if higher and old.fits else _score(old) - _score(new)


def _score(equation: Equation) -> float:
    """In terms' worth, as the search scores equations when it does not know the noise."""
    length: float = len(equation.groups) + len(equation.ungrouped.keys() - equation.minor)
    length += len({f for term in equation.major for f, _ in term.powers if isinstance(f, Function)})
    length += VARYING_COST * bool(equation.grid)
    return float(np.log(1 - (equation.explained or 0) + 1e-300) / STRICT.worthwhile + length)


def powers_by_site(equation: Equation, fields: Sequence[str]) -> list[set[int]]:
    """Among terms that differ only by the power of one field: those powers."""
    powers = defaultdict(set)
    for field, term in product(map(Variable, fields), equation.coefficients):
        factors = dict(term.powers)
        own = factors.pop(field, 0)
        powers[field, tuple(factors.items())].add(own)
    return list(powers.values())


def _looks_like_a_series(equation: Equation, result: Result) -> bool:
    """In minor terms, in a coordinate, or in powers other than a common pair like u - u**3."""
    factors = (pair for term in equation.coefficients for pair in term.powers)
    coordinates = set(map(Variable, result.dims))
    # One minor term is what a solver's error looks like.
    if len(equation.minor) > 1 or any(f in coordinates and p > 0 for f, p in factors):
        return True
    return any(
        len(own) > 1 + (1 in own) or own == {3} for own in powers_by_site(equation, result.fields)
    )
