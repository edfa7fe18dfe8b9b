"""For each equation to find, the terms that `sift` considers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

import xarray as xr

from pdesift.core.parsing import parse_offered
from pdesift.core.runs import dims, names
from pdesift.core.search import Candidates, Search
from pdesift.core.terms import Group, Term, Variable
from pdesift.sift.fluxes import Candidate, Flux, as_combination, as_flux
from pdesift.sift.vocabulary import Vocabulary


@dataclass(frozen=True, eq=False)
class Plan:
    """One equation to find, and whether its left-hand side was measured."""

    lhs: Variable
    measured: bool
    # The terms on offer. Elsewhere, a term is an index into these.
    fluxes: tuple[Candidate, ...]
    # The terms that the user wants in every equation.
    forced: tuple[int, ...]
    # The terms that the user has ruled out.
    excluded: frozenset[Term | Group] = frozenset()

    @cached_property
    def target(self) -> Flux:
        return (
            Flux(Term.of(Variable(str(self.lhs)))) if self.measured else as_flux(Term.of(self.lhs))
        )

    def products(self, terms: Iterable[int]) -> set[Term]:
        """What these terms multiply out into."""
        return {product for term in terms for product in self.fluxes[term].expansion}

    def only(self, terms: Iterable[int]) -> "Plan":
        """The plan with these terms and the forced ones, in their old order."""
        kept = sorted({*terms, *self.forced})
        fluxes = tuple(self.fluxes[term] for term in kept)
        return replace(self, fluxes=fluxes, forced=tuple(map(kept.index, self.forced)))


def plan_equations(runs: Sequence[xr.Dataset], search: Search) -> list[Plan]:
    run = runs[0]
    vocabulary, rates = Vocabulary.of(runs, search), names(run, "rate")
    constants = (*dims(run), *names(run, "scalar"))
    return [
        _plan(candidates, vocabulary, constants, str(candidates.lhs) in rates)
        for candidates in search.candidates(run, vocabulary.offered, parse_offered)
    ]


@cache
def _plan(
    candidates: Candidates[Term | Group],
    vocabulary: Vocabulary,
    constants: tuple[str, ...],
    measured: bool,
) -> Plan:
    lhs, exact = candidates.lhs, vocabulary.fluxes(candidates.lhs)
    fluxes = [
        as_flux(term, constants)
        if isinstance(term, Term)
        else as_combination(term, exact, constants)
        for term in candidates.terms
    ]
    # Terms that are on offer one by one are also offered as the sums that they often come in.
    sums: list[Candidate] = [
        *exact,
        *(as_combination(g, exact, constants) for g in vocabulary.laplacians(lhs)),
    ]
    offered = [flux.expansion for flux in fluxes]
    offered += [dict(group.parts) for group in candidates.excluded if isinstance(group, Group)]
    # The user's own list, or that of curved space, must not gain new products through a sum.
    closed = candidates.listed or vocabulary.geometry.kind != "flat"
    for flux in sums:
        parts = set(flux.expansion)
        usable = parts <= set(candidates.terms) if closed else parts.isdisjoint(candidates.excluded)
        if usable and flux.expansion not in offered:
            fluxes.append(flux)
    forced = tuple(map(candidates.terms.index, candidates.forced))
    return Plan(lhs, measured, tuple(fluxes), forced, frozenset(candidates.excluded))
