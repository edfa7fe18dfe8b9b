"""The steps of the wider search, and which of their answers is taken."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import compress, product

import numpy as np
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.core.geometry import Geometry
from pdesift.core.progress import track
from pdesift.core.result import Equation, Result
from pdesift.core.search import Search
from pdesift.core.terms import Function, Group, Term, Variable, variables_of
from pdesift.sift.candidates import Plan, plan_equations
from pdesift.sift.fluxes import Candidate, Flux
from pdesift.sift.selection.prices import is_plain
from pdesift.sift.subsets import solve
from pdesift.sift.thresholds import COMPLETING, NEARLY_FITS, SMALL, SYSTEMATIC
from pdesift.sift.weak import library_for
from pdesift.sift.weak_fit.design import Design
from pdesift.sift.weak_fit.fitting import fit
from pdesift.sift.weak_form.weak_library import WeakLibrary, fluxes
from pdesift.sift.widening.doubts import (
    doubt_a_series,
    doubt_the_order,
    doubt_the_variation,
    holds_rates,
    varying_terms,
)
from pdesift.sift.widening.functions import best_functions
from pdesift.sift.widening.standing import excesses, is_far_better, ranks, settles, unsettled
from pdesift.sift.widening.terms import wider_terms


def widen(
    result: Result, runs: Sequence[xr.Dataset], search: Search, varying: bool = True
) -> Result:
    """The answer of a wider search if it has a better one, with a note on what was tried.

    Coefficients that vary take the most time, and are tried only if `varying`.
    """
    wider = _Widening(result, list(runs), search)
    if not search.vary and unsettled(result).any():
        steps: list[Callable[[list[Plan]], None]] = [wider.other_terms]
        steps += [partial(wider.vary, dim) for dim in result.dims[::-1] if varying]
        for plans, step in track(list(product(wider.left_hand_sides(), steps)), "Widening"):
            same_sides = [plan.lhs for plan in plans] == [e.lhs for e in wider.best.equations]
            if unsettled(wider.best).any() and (same_sides or ranks(wider.best).any()):
                step(plans)
    best = replace(wider.best, method=result.method)
    for new, old in zip(best.equations, result.equations, strict=True):
        doubt_the_order(best, new, old)
        if search.terms is None and (search.vary or not wider.is_flat):
            doubt_a_series(best, new, best.fields)
        elif wider.winner:
            doubt_a_series(best, new, best.dims)
    if tried := list(dict.fromkeys(wider.tried)):
        outcome = (
            f"This equation comes from {wider.winner}." if wider.winner else "None did better."
        )
        best.notes = [*best.notes, f"The search was widened to {'; '.join(tried)}. {outcome}"]
        best.diagnostics = result.diagnostics | best.diagnostics | {"widened_to": tried}
    return best


class _Widening:
    def __init__(self, result: Result, runs: list[xr.Dataset], search: Search) -> None:
        self.best, self.runs, self.search = result, runs, search
        self.tried, self.winner = list[str](), ""

    @property
    def is_flat(self) -> bool:
        return Geometry.of(self.runs[0]).kind == "flat"

    def left_hand_sides(self) -> list[list[Plan]]:
        """The plans to widen: those of first order in time, of second order, or both."""
        first = plan_equations(self.runs, self.search)
        second, before = list(first), ranks(self.best)
        for index, equation in enumerate(self.best.equations):
            # A term that the user rules out would come back as its time derivative.
            if before[index] and self.search.lhs is None and not first[index].excluded:
                lhs = str(Variable(equation.lhs.name, equation.lhs.derivative * 2))
                with suppress(InputError):  # The user's terms may be tied to their own equation.
                    (second[index],) = plan_equations(self.runs, replace(self.search, lhs=lhs))
        if second == first:
            return [first]
        self.tried.append("a second time derivative")
        other = solve(library_for(self.runs, second))
        if any(map(_is_its_derivative, other.equations, self.best.equations)):
            return [first]
        if ranks(other).sum() < before.sum():
            self._take(other)
        elif before.max() < 2:
            return [first]
        return [first, second] if ranks(other).any() else [second]

    def _take(self, other: Result) -> None:
        self.best, self.winner = other, self.tried[-1]

    def other_terms(self, plans: list[Plan]) -> None:
        """Offer further terms beside the default ones, where they must be worth their price.

        If their answer is taken, `plans` is extended in place.
        """
        if self.search.terms is not None or not self.is_flat:
            return
        nonlinear = self.search.degree >= Search.degree
        self.tried.append("coordinates" + ", functions" * nonlinear + " and further terms")
        library, wider = library_for(self.runs, plans), list(plans)
        for index in np.flatnonzero(unsettled(self.best)).tolist():
            plan = plans[index]
            more = wider_terms(self.runs, plan.lhs.name, self.search, ranks(self.best)[index] > 0)
            plan = self._offered(library, plan, more)
            library = library.with_plans([*wider, plan])
            wider[index] = self._with_functions(library, plan) if nonlinear else plan
        other = solve(library.with_plans(wider))
        changed = list(map(_has_new_terms, other.equations, plans))
        # Two functions with a free number each fit nearly anything.
        fitted = [
            {next(iter(f.expansion)) for f in plan.fluxes if isinstance(f, Flux) and f.slope}
            for plan in wider
        ]
        stacked = any(
            len(own & e.major.keys()) > 1 for own, e in zip(fitted, other.equations, strict=True)
        )
        better = settles(other, self.best, changed) or is_far_better(other, self.best)
        if better and any(changed) and not stacked:
            self._take(other)
            # The later steps must beat these terms too.
            plans[:] = wider

    def vary(self, dim: str, plans: list[Plan]) -> None:
        before = excesses(self.best).sum()
        doubtful = self.best.status != "found" or any(e.minor for e in self.best.equations)
        misses = ranks(self.best).any()
        if not unsettled(self.best, SYSTEMATIC).any() or not (misses or before or doubtful):
            return
        self.tried.append(f"coefficients that vary along {dim}")
        chosen = {term for equation in self.best.equations for term in equation.major}

        def is_offered(flux: Candidate) -> bool:
            if flux.surcharge and Variable(dim) in variables_of(flux.expansion):
                return False
            return (
                is_plain(flux) or self.search.terms is not None or flux.expansion.keys() <= chosen
            )

        plans = [plan.only(t for t, f in enumerate(plan.fluxes) if is_offered(f)) for plan in plans]
        try:
            other = solve(library_for(self.runs, plans, [dim]))
        except InputError:  # On this finer grid, noise can leave the domain of a chosen function.
            return
        # A solver's small error gives way a little to any freedom.
        gains = misses or COMPLETING * excesses(other).sum() <= before
        changed = [bool(varying_terms(equation)) for equation in other.equations]
        if gains and _varies_clearly(other) and settles(other, self.best, changed):
            for equation in other.equations:
                doubt_the_variation(other, equation, dim)
            self._take(other)

    def _with_functions(self, library: WeakLibrary, plan: Plan) -> Plan:
        """Offer functions. Their numbers are fitted beside the plain terms, then the chosen."""
        design = Design(library, plan)
        if not design.is_real:
            return plan
        estimate = fit(design).estimate.reweighted()
        held = [term for term, flux in enumerate(plan.fluxes) if is_plain(flux)]
        wider = self._offered(library, plan, best_functions(estimate, [*{*held, *plan.forced}]))
        estimate = fit(Design(library.with_plans([wider]), wider)).estimate.reweighted()
        held = [term for term in estimate.terms if term < len(plan.fluxes)]
        return self._offered(library, plan, best_functions(estimate, held))

    def _offered(self, library: WeakLibrary, plan: Plan, more: Sequence[Candidate]) -> Plan:
        """With those of these terms that are new, allowed, and finite on the data."""
        old = [flux.expansion for flux in plan.fluxes]
        new = [
            flux
            for flux in more
            if flux.expansion not in old
            and (flux.order <= self.search.order or self.search.order == Search.order)
            and plan.excluded.isdisjoint(flux.expansion)
            and _functions_in(plan.excluded).isdisjoint(_functions_in(flux.expansion))
        ]
        trial = replace(plan, fluxes=tuple(new))
        finite = np.isfinite(library.with_plans([trial]).columns).all(axis=0)
        usable = set(compress(fluxes([trial]), finite))
        new = [each for each in new if all(flux in usable for flux, _ in each.parts)]
        return replace(plan, fluxes=(*plan.fluxes, *new))


def _has_new_terms(equation: Equation, plan: Plan) -> bool:
    """A product is new too if the plan offers it only as one part of a sum."""
    present = equation.coefficients.keys()
    whole = [t for t, flux in enumerate(plan.fluxes) if flux.expansion.keys() <= present]
    return bool(equation.major.keys() - plan.products(whole))


def _is_its_derivative(new: Equation, old: Equation) -> bool:
    """An equation that nearly fits has a time derivative that fits too, as that has more noise."""
    left_new, left_old = (1 - (equation.explained or 0) for equation in (new, old))
    nearly = new.lhs != old.lhs and left_old < 1 - NEARLY_FITS
    return nearly and (
        holds_rates(new.major, new.lhs) or (old.fits and COMPLETING * left_new > left_old)
    )


def _functions_in(terms: Iterable[Term | Group]) -> set[str]:
    factors = (factor for term in terms if isinstance(term, Term) for factor, _ in term.powers)
    return {factor.name for factor in factors if isinstance(factor, Function)}


def _varies_clearly(result: Result) -> bool:
    """Free functions fit noisy data too easily, and take up small flaws of any data."""
    precise = all((equation.explained or 0) > 1 - SMALL**2 for equation in result.equations)
    return precise and max(result.diagnostics["varying_share"]) > 2 * SYSTEMATIC
