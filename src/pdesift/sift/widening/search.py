"""The steps of the wider search, and which of their answers is taken."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import compress, product

import numpy as np
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.core.geometry import Geometry
from pdesift.core.progress import track
from pdesift.core.result import ByTerm, Equation, Result
from pdesift.core.runs import dims
from pdesift.core.search import Search
from pdesift.core.terms import Term, Variable, variables_of
from pdesift.sift.candidates import Plan, plan_equations
from pdesift.sift.fluxes import Candidate
from pdesift.sift.selection.prices import price
from pdesift.sift.subsets import solve
from pdesift.sift.thresholds import COMPLETING, NEARLY_FITS, PLAIN, SMALL, SYSTEMATIC
from pdesift.sift.weak import library_for
from pdesift.sift.weak_fit.design import Design
from pdesift.sift.weak_fit.fitting import fit
from pdesift.sift.weak_form.weak_library import WeakLibrary, fluxes
from pdesift.sift.widening.functions import best_functions
from pdesift.sift.widening.standing import excesses, ranks, settles, unsettled
from pdesift.sift.widening.terms import wider_terms


def widen(result: Result, runs: Sequence[xr.Dataset], search: Search) -> Result:
    """The answer of a wider search if it has a better one, with a note on what was tried."""
    if search.vary or not unsettled(result).any():
        return result
    wider = _Widening(result, list(runs), search)
    steps: list[Callable[[list[Plan]], None]] = [wider.other_terms]
    steps += [partial(wider.vary, dim) for dim in dims(runs[0])[::-1]]
    for plans, step in track(list(product(wider.left_hand_sides(), steps)), "Widening the search"):
        same_sides = [plan.lhs for plan in plans] == [e.lhs for e in wider.best.equations]
        if unsettled(wider.best).any() and (same_sides or ranks(wider.best).any()):
            step(plans)
    best, tried = replace(wider.best, method=result.method), list(dict.fromkeys(wider.tried))
    for new, old in zip(best.equations, result.equations, strict=True):
        _doubt_the_order(best, new, old)
    if not tried:
        return result
    outcome = "None did better." if wider.best is result else "That gave this equation."
    best.notes = [*best.notes, f"The search was widened to {'; '.join(tried)}. {outcome}"]
    best.diagnostics = result.diagnostics | best.diagnostics | {"widened_to": tried}
    return best


class _Widening:
    def __init__(self, result: Result, runs: list[xr.Dataset], search: Search) -> None:
        self.best, self.runs, self.search, self.tried = result, runs, search, list[str]()

    def left_hand_sides(self) -> list[list[Plan]]:
        """The plans to widen: those of first order in time, of second order, or both."""
        first = plan_equations(self.runs, self.search)
        second, before = list(first), ranks(self.best)
        for index, equation in enumerate(self.best.equations):
            if before[index] and self.search.lhs is None:
                lhs = str(Variable(equation.lhs.name, equation.lhs.derivative * 2))
                with suppress(InputError):  # The user's terms may be tied to their own equation.
                    (second[index],) = plan_equations(self.runs, replace(self.search, lhs=lhs))
        if second == first:
            return [first]
        self.tried.append("a second time derivative")
        other = solve(library_for(self.runs, second))
        nearly = all(e.fits and (e.explained or 0) > NEARLY_FITS for e in self.best.equations)
        if nearly and (ranks(other).any() or any(map(_is_damped, other.equations))):
            return [first]
        if ranks(other).sum() < before.sum():
            self.best = other
        elif before.max() < 2:
            return [first]
        return [first, second] if ranks(other).any() else [second]

    def other_terms(self, plans: list[Plan]) -> None:
        """They meet the default terms in one search, and must be worth their price there."""
        if self.search.terms is not None or Geometry.of(self.runs[0]).kind != "flat":
            return
        nonlinear = self.search.degree >= Search.degree
        self.tried.append("coordinates" + ", higher powers and functions" * nonlinear + " in terms")
        library, wider = library_for(self.runs, plans), list(plans)
        for index in np.flatnonzero(unsettled(self.best)).tolist():
            plan = plans[index]
            plan = self._offered(library, plan, wider_terms(self.runs, plan.lhs.name, nonlinear))
            library = library.with_plans([*wider, plan])
            wider[index] = self._with_functions(library, plan) if nonlinear else plan
        other = solve(library.with_plans(wider))
        old = {term for plan in plans for flux in plan.fluxes for term in flux.expansion}
        if any(equation.major.keys() - old for equation in other.equations) and settles(
            other, self.best
        ):
            # The later steps must beat these terms too.
            self.best, plans[:] = other, wider

    def vary(self, dim: str, plans: list[Plan]) -> None:
        if not unsettled(self.best, SYSTEMATIC).any():
            return
        self.tried.append(f"coefficients that vary along {dim}")
        chosen = {term for equation in self.best.equations for term in equation.major}

        def is_offered(flux: Candidate) -> bool:
            if flux.surcharge and Variable(dim) in variables_of(flux.expansion):
                return False
            return (
                price(flux) <= PLAIN
                or self.search.terms is not None
                or flux.expansion.keys() <= chosen
            )

        plans = [plan.only(t for t, f in enumerate(plan.fluxes) if is_offered(f)) for plan in plans]
        other = solve(library_for(self.runs, plans, [dim]))
        # A solver's small error gives way a little to any freedom.
        before, after = excesses(self.best).sum(), excesses(other).sum()
        doubtful = self.best.status != "found" or any(e.minor for e in self.best.equations)
        gains = ranks(self.best).any() or (COMPLETING * after <= before and (before or doubtful))
        if gains and _varies_clearly(other) and settles(other, self.best):
            for equation in other.equations:
                _doubt_the_instrument(other, equation, dim)
                _doubt_the_speed(other, equation)
            self.best = other

    def _with_functions(self, library: WeakLibrary, plan: Plan) -> Plan:
        """Their numbers are fitted beside all plain terms, and again beside the chosen ones."""
        design = Design(library, plan)
        if not design.is_real:
            return plan
        estimate = fit(design).estimate.reweighted()
        held = [term for term, flux in enumerate(plan.fluxes) if price(flux) <= PLAIN]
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
            and flux.order <= self.search.order
            and plan.excluded.isdisjoint(flux.expansion)
        ]
        trial = replace(plan, fluxes=tuple(new))
        finite = np.isfinite(library.with_plans([trial]).columns).all(axis=0)
        usable = set(compress(fluxes([trial]), finite))
        new = [each for each in new if all(flux in usable for flux, _ in each.parts)]
        return replace(plan, fluxes=(*plan.fluxes, *new))


def _varies_clearly(result: Result) -> bool:
    """Free functions fit noisy data too easily, and take up small flaws of any data."""
    precise = all((equation.explained or 0) > 1 - SMALL**2 for equation in result.equations)
    return precise and max(result.diagnostics["varying_share"]) > 2 * SYSTEMATIC


def _varying_terms(equation: Equation) -> set[Term]:
    return {term for term, c in equation.coefficients.items() if np.any(c != np.ravel(c)[0])}


def _doubt_the_instrument(result: Result, equation: Equation, dim: str) -> None:
    """An instrument's offset looks like a source, and a drift of its gain like a decay."""
    varying, field = _varying_terms(equation), Term.of(Variable(equation.lhs.name))
    in_time = dim == equation.lhs.derivative[0]
    if (
        varying
        and varying <= ({Term(), field} if in_time else {Term()})
        and equation.status in ("found", "ambiguous")
    ):
        steady = {
            t: np.ravel(c)[0].item() for t, c in equation.coefficients.items() if t not in varying
        }
        errors = {term: np.ravel(equation.stderr[term])[0].item() for term in steady}
        equation.alternatives.insert(0, Equation(equation.lhs, ByTerm(steady), ByTerm(errors)))
        equation.status = "ambiguous"
        result.notes.append(
            f"What varies along {dim} in the equation for {equation.lhs} could also be the "
            "instrument's offset or gain. If it is, the first alternative holds."
        )


def _is_damped(equation: Equation) -> bool:
    time = equation.lhs.derivative[0]
    return any(time in variable.derivative for variable in variables_of(equation.major))


def _doubt_the_order(result: Result, new: Equation, old: Equation) -> None:
    if old.fits and _is_damped(new) and new.lhs != old.lhs:
        reason = "a damped equation of second order also imitates a memory or a hidden field"
        result.doubt(reason, new)


def _doubt_the_speed(result: Result, equation: Equation) -> None:
    """With a free speed, drift alone describes any front, whatever drives it."""
    orders = [len(v.derivative) for v in variables_of(equation.coefficients)]
    if (
        equation.status == "found"
        and len(equation.coefficients) == 1
        and max(orders, default=0) <= 1
    ):
        equation.status = "ambiguous"
        result.notes.append(
            f"One term that varies describes any single front or mode of {equation.lhs.name}, "
            "whatever drives it. A run from another start would tell."
        )
