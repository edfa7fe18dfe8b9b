"""Functions of the field with a number inside, such as exp(a*u) or u/(K + u).

Each is nearly a polynomial of high degree over the field's range. So one set of integrals gives the
misfit of every such function at every value of its number, and the best values become candidates.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, combinations
from typing import NamedTuple

import numpy as np
from numpy.polynomial.legendre import leggauss

from pdesift.core.algebra import substitute
from pdesift.core.calculus import derivative_by
from pdesift.core.parsing import Parser
from pdesift.core.terms import Sum, Term, Variable, evaluate_sum
from pdesift.numerics.qr import triangular
from pdesift.sift.fluxes import Candidate, Flux
from pdesift.sift.selection.choice import STRICT, Score
from pdesift.sift.thresholds import INNER_NUMBER
from pdesift.sift.weak_fit.estimate import Estimate
from pdesift.sift.weak_form.variation import Variation

DEGREE = 24
# The first values tried, and how often the neighbourhood of the best is looked at more closely.
VALUES, ZOOMS = 41, 4
DIGITS = 6
NUMBER = Variable("a")


class Family(NamedTuple):
    text: str
    # The least and the largest number worth trying, from the ends of the field's range. Beyond
    # them, the function is a low polynomial or acts on too few cells.
    numbers: Callable[[float, float], tuple[float, float]]


POWER = Family("u**a", lambda low, high: (0.2, 6.0 * (low > 0)))
FAMILIES = (
    Family("exp(a*u)", lambda low, high: (0.3 / (high - low), 12 / (high - low))),
    Family("exp(-a*u)", lambda low, high: (0.3 / (high - low), 12 / (high - low))),
    Family("sin(a*u)", lambda low, high: (1 / (high - low), 20 / (high - low))),
    Family("cos(a*u)", lambda low, high: (1 / (high - low), 20 / (high - low))),
    Family("u/(a + u)", lambda low, high: (0.03 * high - 2 * min(low, 0), 10 * high)),
    POWER,
)


def best_functions(estimate: Estimate, held: Sequence[int]) -> list[Flux]:
    """Of each family and under each derivative, the one that fits best beside the `held` terms."""
    design, weighted = estimate.design, estimate.weighted
    library, fluxes, name = design.library, design.plan.fluxes, design.plan.lhs.name
    fields = [patch.fields[name] for patch in library.patches]
    low, high = min(map(np.min, fields)), max(map(np.max, fields))
    polynomials = Variation({name: (low, high)}, DEGREE)
    nodes = low + (high - low) * (leggauss(2 * DEGREE)[0] + 1) / 2
    to_series = np.linalg.pinv(polynomials.at([nodes]).T)
    score = Score(weighted, weighted.power(design.target) * weighted.numbers, 1.0, STRICT)
    space, functions = library.about["dims"][1:], []
    for outer in [(), *([(*space,), (*space, *space)] if len(space) == 1 else ())]:
        series = np.concatenate([polynomials.of_field(patch, outer) for patch in library.patches])
        series *= np.sqrt(2 / weighted.variance)[:, None]
        powers = {
            t: p for t, flux in enumerate(fluxes) if (p := _power(flux, name, outer)) is not None
        }
        others = [term for term in held if term not in powers]
        low_powers = [term for term, power in powers.items() if power <= 1]
        problems = []
        for beside in chain(*(combinations(low_powers, n) for n in range(len(low_powers) + 1))):
            terms = [*others, *beside]
            matrix = weighted.matrix(terms)
            matrix = np.column_stack(
                [matrix[:, :-1], np.r_[series.real, series.imag], matrix[:, -1]]
            )
            problems.append((len(beside), triangular(matrix)[len(terms) :, len(terms) :]))
        for family in FAMILIES:
            function = Parser(family.text, ["u"], ["t", "x"], "equation").whole()
            least, largest = family.numbers(low, high)
            if not 0 < least < largest:
                continue
            fits = []
            for spent, triangle in problems:
                misfits = partial(
                    _misfits, function, nodes, triangle[:, :-1] @ to_series, triangle[:, -1]
                )
                if best := _minimum(misfits, least, largest):
                    fits.append((float(score(best[1], np.array(spent))), best[0]))
            # A whole power is a term of its own.
            if fits and not (family is POWER and abs(min(fits)[1] - round(min(fits)[1])) < 0.03):
                functions.append(_flux(function, name, min(fits)[1], outer))
    return functions


def _power(candidate: Candidate, name: str, outer: tuple[str, ...]) -> int | None:
    """Its degree, if it is this derivative of a function of the field alone."""
    if not isinstance(candidate, Flux) or candidate.outer != outer:
        return None
    alone = candidate.inner.variables <= {Variable(name)}
    return candidate.degree + 2 * bool(candidate.surcharge) if alone else None


@np.errstate(all="ignore")
def _misfits(
    function: Sum, nodes: np.ndarray, rows: np.ndarray, target: np.ndarray, numbers: np.ndarray
) -> np.ndarray:
    columns = rows @ evaluate_sum(function, lambda v: numbers if v == NUMBER else nodes[:, None])
    columns /= np.linalg.norm(columns, axis=0)
    misfits = np.sum((target[:, None] - columns * (target @ columns)) ** 2, axis=0)
    return np.asarray(np.nan_to_num(misfits, nan=np.inf))


def _minimum(
    misfits: Callable[[np.ndarray], np.ndarray], least: float, largest: float
) -> tuple[float, np.ndarray] | None:
    """The best number and its misfit. None if it lies at an end."""
    for _ in range(ZOOMS):
        numbers = np.geomspace(least, largest, VALUES)
        values = misfits(numbers)
        if not 0 < (best := int(values.argmin())) < VALUES - 1:
            return None
        least, largest = numbers[best - 1], numbers[best + 1]
    return float(numbers[best]), values[best]


def _flux(function: Sum, name: str, number: float, outer: tuple[str, ...]) -> Flux:
    def at_number(terms: Sum) -> Flux:
        values: dict[Variable, float | Sum] = {
            NUMBER: float(f"{number:.{DIGITS}g}"),
            Variable("u"): {Term.of(Variable(name)): 1},
        }
        (term,) = substitute(terms, values)
        return Flux(term, outer)

    slope = at_number(derivative_by(function, NUMBER))
    return replace(at_number(function), surcharge=INNER_NUMBER, slope=slope)
