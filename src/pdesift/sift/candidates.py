"""The terms that `sift` considers, each written as a derivative of a product."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import combinations_with_replacement

import numpy as np
import xarray as xr

from pdesift.core.calculus import total_derivative
from pdesift.core.runs import dims, names
from pdesift.core.search import Candidates, Search
from pdesift.core.terms import Function, Term, Variable


@dataclass(frozen=True)
class Flux:
    """The derivative `outer` of the product `inner`. The weak form never takes that derivative."""

    inner: Term
    outer: tuple[str, ...] = ()

    @cached_property
    def expansion(self) -> dict[Term, float]:
        """The same, multiplied out."""
        return {t: c.real for t, c in total_derivative(self.inner, self.outer, ()).items()}

    @cached_property
    def order(self) -> int:
        """The highest derivative that it holds."""
        return len(self.outer) + max((len(v.derivative) for v in self.inner.variables), default=0)

    @cached_property
    def degree(self) -> int:
        return sum(abs(power) for _, power in self.inner.powers)


@dataclass(frozen=True, eq=False)
class Plan:
    """One equation to find, and whether its left-hand side was measured."""

    lhs: Variable
    measured: bool
    fluxes: tuple[Flux, ...]
    forced: tuple[int, ...]

    @cached_property
    def target(self) -> Flux:
        return (
            Flux(Term.of(Variable(str(self.lhs)))) if self.measured else as_flux(Term.of(self.lhs))
        )

    def only(self, terms: Iterable[int]) -> "Plan":
        """The plan with these terms and the forced ones, in their old order."""
        kept = sorted({*terms, *self.forced})
        fluxes = tuple(self.fluxes[term] for term in kept)
        return replace(self, fluxes=fluxes, forced=tuple(map(kept.index, self.forced)))


def plan_equations(run: xr.Dataset, search: Search) -> list[Plan]:
    variables, space = tuple(names(run)), dims(run)[1:]
    sought = tuple(lhs.name for lhs in search.left_hand_sides(run))
    waves = tuple(name for name in variables if np.iscomplexobj(run.variables[name].data))
    vocabulary = _Vocabulary(variables, sought, waves, space, search.degree, search.order)
    rates = names(run, "rate")
    return [
        _plan(candidates, vocabulary, str(candidates.lhs) in rates)
        for candidates in search.candidates(run, vocabulary.products)
    ]


@cache
def _plan(candidates: Candidates, vocabulary: "_Vocabulary", measured: bool) -> Plan:
    lhs = candidates.lhs
    fluxes = [as_flux(term) for term in candidates.terms]
    allowed = set(candidates.terms)
    for flux in vocabulary.fluxes(lhs):
        parts = set(flux.expansion)
        usable = parts <= allowed if candidates.listed else parts.isdisjoint(candidates.excluded)
        if usable and len(parts) > 1:
            fluxes.append(flux)
    return Plan(lhs, measured, tuple(fluxes), tuple(map(candidates.terms.index, candidates.forced)))


def as_flux(term: Term) -> Flux:
    """Move the derivative outside where that can be done exactly: u**2*u_x is (u**3)_x / 3."""
    factors = [factor for factor, _ in term.powers if isinstance(factor, Variable)]
    if factors and len(factors) == len(term.powers) and term.powers[-1][1] == 1:
        last, field = factors[-1], Variable(factors[-1].name)
        if len(factors) == 1:
            return Flux(Term.of(field), last.derivative)
        if factors[:-1] == [field] and len(last.derivative) == 1 and term.powers[0][1] > 0:
            return Flux(Term.from_powers([(field, term.powers[0][1] + 1)]), last.derivative)
    return Flux(term)


@dataclass(frozen=True)
class _Vocabulary:
    """The default terms. With more fields or dimensions, products stop at second derivatives."""

    variables: tuple[str, ...]
    sought: tuple[str, ...]
    complex_variables: tuple[str, ...]
    space: tuple[str, ...]
    degree: int
    order: int

    @property
    def is_small(self) -> bool:
        return len(self.variables) == len(self.space) == 1 and not self.complex_variables

    def monomials(self, degree: int) -> list[Term]:
        plain = [Term.of(*f) for f in _multisets([Variable(n) for n in self.variables], 0, degree)]
        moduli = [
            Function.of("abs", {Term.of(Variable(name)): 1}) for name in self.complex_variables
        ]
        squares = [Term.of(*f, *f) for f in _multisets(moduli, 0, degree // 2)]
        products = [square * term for square in squares for term in plain]
        return [term for term in products if Flux(term).degree <= degree]

    def derivatives(self, order: int) -> list[Term]:
        """Given inputs enter through their gradients at most."""
        return [
            Term.of(Variable(name, along))
            for name in self.variables
            for along in _multisets(self.space, 1, order if name in self.sought else min(order, 1))
        ]

    @cache  # noqa: B019 - vocabularies are few and small
    def products(self, lhs: Variable) -> list[Term]:
        degree, order = self.degree, self.order
        factors = self.monomials(degree if self.is_small else degree - 1)
        multiplied = self.derivatives(order if self.is_small else min(order, 2))
        terms = [*self.monomials(degree), *self.derivatives(order)]
        terms += [factor * derivative for derivative in multiplied for factor in factors]
        for dim in self.space if order and degree > 1 else ():
            slopes = [Variable(name, (dim,)) for name in self.variables]
            terms += [Term.of(*pair) for pair in _multisets(slopes, 2, 2)]
        if self.is_small and degree > 1 and order > 1:
            u, u_x, u_xx = (Variable(lhs.name, self.space * k) for k in range(3))
            mixed = ([u_x, u_xx], [u, u_x, u_x], [u, u_x, u_xx], [u_x, u_x, u_x])
            terms += [Term.of(*factors) for factors in mixed if len(factors) <= degree]
        if len(lhs.derivative) == 2:
            field, rate = Variable(lhs.name), Variable(lhs.name, lhs.derivative[:1])
            terms += [Term.of(rate, *[field] * p) for p in range(max(degree, 1))]
            viscous = [(*rate.derivative, dim, dim) for dim in self.space if order > 1]
            terms += [Term.of(Variable(lhs.name, along)) for along in viscous]
        return list(dict.fromkeys(terms))

    def fluxes(self, lhs: Variable) -> list[Flux]:
        """Derivatives of the polynomials that hold the sought field."""
        field = Variable(lhs.name)
        return [
            Flux(monomial, along)
            for monomial in self.monomials(self.degree)
            if field in monomial.variables
            and all(isinstance(f, Variable) for f, _ in monomial.powers)
            for along in _multisets(
                self.space, 1, self.order if self.is_small else min(self.order, 2)
            )
        ]


def _multisets(items: Sequence, smallest: int, largest: int) -> Iterable[tuple]:
    for size in range(smallest, largest + 1):
        yield from combinations_with_replacement(items, size)
