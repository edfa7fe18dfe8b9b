"""Functions of the field with a number inside, such as exp(a*u) or u/(K + u).

Each is nearly a polynomial of high degree over the field's range. So one set of integrals gives the
misfit of every such function at every value of its number, and the best values become candidates.
"""

from collections.abc import Callable, Iterator, Sequence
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

# Of the polynomials that stand in for the functions.
DEGREE = 24
# The first values tried, and how often the neighbourhood of the best is looked at more closely.
VALUES, ZOOMS = 41, 4
# Of a fitted number, in the text of a term.
DIGITS = 6
# Functions of so many other fields are tried too.
MOST_OTHERS = 2
NUMBER = Variable("a")


class Family(NamedTuple):
    text: str
    # The least and the largest number worth trying, from the ends of the field's range. Beyond
    # them, the function is a low polynomial or acts on too few cells.
    numbers: Callable[[float, float], tuple[float, float]]

    @property
    def function(self) -> Sum:
        return Parser(self.text, ["u"], ["t", "x"], "equation").whole()


def _exponents(low: float, high: float) -> tuple[float, float]:
    """Far from zero, a steep exponential would overflow."""
    return 0.3 / (high - low), min(12 / (high - low), 40 / max(high, -low))


POWER = Family("u**a", lambda low, high: (0.2, 6.0 * (low > 0)))
FAMILIES = (
    Family("exp(a*u)", _exponents),
    Family("exp(-a*u)", _exponents),
    Family("sin(a*u)", lambda low, high: (1 / (high - low), 20 / (high - low))),
    Family("cos(a*u)", lambda low, high: (1 / (high - low), 20 / (high - low))),
    Family("tanh(a*u)", lambda low, high: (1 / (high - low), 12 / (high - low) * (low < 0 < high))),
    Family("u/(a + u)", lambda low, high: (0.03 * high - 2 * min(low, 0), 10 * high)),
    POWER,
)


class Site(NamedTuple):
    """The derivative `outer` of `factor` times some function of `field`."""

    field: str
    factor: Term = Term()
    outer: tuple[str, ...] = ()

    def power_of(self, candidate: Candidate) -> int | None:
        """If it is another function in this place: its degree, which is high if it is no power."""
        if not isinstance(candidate, Flux) or candidate.outer != self.outer:
            return None
        rest = candidate.inner * Term(tuple((factor, -p) for factor, p in self.factor.powers))
        alone = rest.variables <= {Variable(self.field)}
        return Flux(rest).degree + 2 * bool(candidate.surcharge) if alone else None


def best_functions(estimate: Estimate, held: Sequence[int]) -> list[Flux]:
    """Of each family and at each site, the one that fits best beside the `held` terms."""
    library, own = estimate.design.library, estimate.design.plan.lhs.name
    space, sites = tuple(library.about["dims"][1:]), [Site(own)]
    if len(space) == 1:
        sites += [Site(own, outer=space * order) for order in (1, 2)]
    for other in [
        name
        for name in library.patches[0].fields
        if name in library.about["fields"] and name != own
    ][:MOST_OTHERS]:
        first, second = (Term.of(Variable(name)) for name in (own, other))
        sites += [Site(other), Site(other, first), Site(own, second)]
    return [flux for site in sites for flux in _best_at(site, estimate, held)]


def _best_at(site: Site, estimate: Estimate, held: Sequence[int]) -> Iterator[Flux]:
    design, weighted, patches = estimate.design, estimate.weighted, estimate.design.library.patches
    fields = [patch.fields[site.field] for patch in patches]
    low, high = min(map(np.min, fields)), max(map(np.max, fields))
    if not low < high:
        return
    polynomials = Variation({site.field: (low, high)}, DEGREE)
    nodes = low + (high - low) * (leggauss(2 * DEGREE)[0] + 1) / 2
    to_series = np.linalg.pinv(polynomials.at([nodes]).T)
    series = np.concatenate([polynomials.of_field(p, site.factor, site.outer) for p in patches])
    series *= weighted.scale[:, None]

    # The function may stand beside a constant or a linear term, and replaces the higher powers.
    powers = {term: site.power_of(flux) for term, flux in enumerate(design.plan.fluxes)}
    others = [term for term in held if powers[term] is None]
    low_powers, problems = [term for term, power in powers.items() if power in (0, 1)], []
    for beside in chain(*(combinations(low_powers, n) for n in range(len(low_powers) + 1))):
        matrix, count = weighted.matrix([*others, *beside]), len(others) + len(beside)
        matrix = np.column_stack([matrix[:, :-1], np.r_[series.real, series.imag], matrix[:, -1]])
        triangle = triangular(matrix)[count:, count:]
        problems.append((len(beside), triangle[:, :-1] @ to_series, triangle[:, -1]))

    score = Score(weighted, weighted.sum_of_squares(design.target), 1.0, STRICT)
    for family in FAMILIES:
        least, largest = family.numbers(low, high)
        fits = []
        for spent, rows, target in problems if 0 < least < largest else ():
            if best := _minimum(
                partial(_misfits, family.function, nodes, rows, target), least, largest
            ):
                fits.append((float(score(best[1], np.array(spent))), best[0]))
        # A whole power is a term of its own.
        if fits and not (family is POWER and abs(min(fits)[1] - round(min(fits)[1])) < 0.03):
            yield _flux(family.function, min(fits)[1], site)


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


def _flux(function: Sum, number: float, site: Site) -> Flux:
    def at_number(terms: Sum) -> Flux:
        values: dict[Variable, float | Sum] = {
            NUMBER: float(f"{number:.{DIGITS}g}"),
            Variable("u"): {Term.of(Variable(site.field)): 1},
        }
        (term,) = substitute(terms, values)
        return Flux(term * site.factor, site.outer)

    slope = at_number(derivative_by(function, NUMBER))
    return replace(at_number(function), surcharge=INNER_NUMBER, slope=slope)
