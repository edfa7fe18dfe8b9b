"""The terms that `sift` offers by default."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations_with_replacement

import numpy as np
import xarray as xr

from pdesift.core.algebra import multiply
from pdesift.core.geometry import Geometry
from pdesift.core.runs import names
from pdesift.core.search import Search
from pdesift.core.terms import Function, Group, Term, Variable
from pdesift.sift.fluxes import Flux


@dataclass(frozen=True)
class Vocabulary:
    """The names and limits from which the default terms are built."""

    variables: tuple[str, ...]
    sought: tuple[str, ...]
    complex_variables: tuple[str, ...]
    # The scalars of the runs, and their reciprocals where those exist.
    scalars: tuple[Term, ...]
    geometry: Geometry
    degree: int
    order: int

    @staticmethod
    def of(runs: Sequence[xr.Dataset], search: Search) -> "Vocabulary":
        run, variables = runs[0], tuple(names(runs[0]))
        scalars = tuple(
            Term.from_powers([(Variable(name), power)])
            for name in names(run, "scalar")
            for power in ((1, -1) if all(each[name] != 0 for each in runs) else (1,))
        )
        sought = tuple(lhs.name for lhs in search.left_hand_sides(run))
        complex_ = tuple(name for name in variables if np.iscomplexobj(run.variables[name].data))
        geometry = Geometry.of(run)
        return Vocabulary(
            variables, sought, complex_, scalars, geometry, search.degree, search.order
        )

    @property
    def space(self) -> tuple[str, ...]:
        return self.geometry.space

    @property
    def is_small(self) -> bool:
        """One real field on a line. Otherwise, products stop at second derivatives."""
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
    def offered(self, lhs: Variable) -> list[Term | Group]:
        """In curved space, derivatives past the first have a meaning only within a Laplacian."""
        if self.geometry.kind == "flat":
            terms: list[Term | Group] = [*self._products(lhs, self.order)]
        else:
            terms = [
                *self._products(lhs, min(self.order, 1)),
                *self._drifts(),
                *self.laplacians(lhs),
            ]
        simple = [t for t in terms if isinstance(t, Term) and Flux(t).degree + Flux(t).order <= 5]
        terms += [factor * term for factor in self.scalars for term in simple]
        return list(dict.fromkeys(terms))

    def _products(self, lhs: Variable, order: int) -> list[Term]:
        degree = self.degree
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
        return terms

    def _drifts(self) -> list[Term]:
        """Transport in curved space, where the slope per unit length is no plain derivative."""
        fields = [{Term.of(Variable(name)): 1 + 0j} for name in self.variables]
        slopes = [t for f in fields for dim in self.space for t in self.geometry.gradient(f, dim)]
        factors = self.monomials(min(self.degree - 1, 1)) if self.order else []
        return [factor * slope for slope in slopes for factor in factors]

    @cache  # noqa: B019
    def laplacians(self, lhs: Variable) -> list[Group]:
        """The sums that treat all directions alike."""
        if self.order < 2 or (len(self.space) == 1 and self.geometry.kind == "flat"):
            return []
        laplacian, field = self.geometry.laplacian, Term.of(Variable(lhs.name))
        inners = [*(Term.of(Variable(name)) for name in self.sought), *self._polynomials(lhs)]
        sums = {f"laplacian({inner})": laplacian({inner: 1}) for inner in inners}
        own = laplacian({field: 1})
        for factor in (*self.monomials(min(self.degree - 1, 1))[1:], *self.scalars):
            sums[f"{factor}*laplacian({field})"] = multiply({factor: 1}, own)
        if self.order >= 4:
            sums[f"laplacian(laplacian({field}))"] = laplacian(own)
        return [Group.of(text, terms) for text, terms in sums.items()]

    def fluxes(self, lhs: Variable) -> list[Flux]:
        """The derivatives of powers that multiply out into several terms."""
        order = self.order if self.is_small else min(self.order, 2)
        derivatives = list(_multisets(self.space, 1, order))
        fluxes = (Flux(inner, along) for inner in self._polynomials(lhs) for along in derivatives)
        return [flux for flux in fluxes if len(flux.expansion) > 1]

    def _polynomials(self, lhs: Variable) -> list[Term]:
        """The monomials that hold the sought field, and no modulus."""
        return [
            monomial
            for monomial in self.monomials(self.degree)
            if Variable(lhs.name) in monomial.variables
            and all(isinstance(factor, Variable) for factor, _ in monomial.powers)
        ]


def _multisets(items: Sequence, smallest: int, largest: int) -> Iterable[tuple]:
    for size in range(smallest, largest + 1):
        yield from combinations_with_replacement(items, size)
