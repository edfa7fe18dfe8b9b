"""From samples and candidate terms to a judged result, by the joint fit."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from pdesift.core.result import ByTerm, Equation, Grouped, Result
from pdesift.core.terms import Term, variables_of
from pdesift.sift.joint import JointLibrary
from pdesift.sift.joint_fit.calibrating import calibrating, for_standard_errors, is_calibrated
from pdesift.sift.joint_fit.contest import Contender, damped
from pdesift.sift.joint_fit.description import describe
from pdesift.sift.joint_fit.effort import Effort
from pdesift.sift.joint_fit.lack_of_fit import Shortfall, excess_misfit, noise_share, shortfall
from pdesift.sift.joint_fit.problem import Problem, set_up
from pdesift.sift.joint_fit.rivals import challenge, rivals
from pdesift.sift.joint_fit.term_search import Model, TermSearch
from pdesift.sift.selection.prices import MAX_RIVALS
from pdesift.sift.thresholds import ELBOW, LONG, MINOR_IN_JOINT_FIT, PLAIN, TERM_PRICE
from pdesift.sift.verdict.status import Findings

# A search that is not thorough gives up after this much work.
BRIEF_WORK = 2e10
# A search that took this much is not repeated.
LONG_WORK = 6e10


def discover_jointly(library: JointLibrary) -> Result:
    plans, sides = library.plans, [plan.lhs for plan in library.plans]
    variables = variables_of(t for plan in plans for flux in plan.fluxes for t in flux.expansion)
    effort = Effort() if library.thorough else Effort(BRIEF_WORK)
    problems, vectors = zip(
        *(set_up(run, sides, variables, effort) for run in library.runs), strict=True
    )

    def searched(problems: Sequence[Problem], plain_first: bool = True) -> TermSearch:
        search = TermSearch(plans, plain_first)
        search.run(problems, vectors)
        return search

    search = calibrating(searched, problems, vectors)
    short = shortfall(search.leader.solution)
    # The plain terms may have led the search astray.
    worth_it = library.thorough and effort.spent < LONG_WORK
    if worth_it and not short.within_noise.all() and search.prices.max() > PLAIN:
        second = searched(problems, plain_first=False)
        if _misfit_score(second) < _misfit_score(search):
            search, short = second, shortfall(second.leader.solution)

    if short.within_noise.all():
        leader = search.leader
        challenge(search, short)
        short = short if search.leader is leader else shortfall(search.leader.solution)

    best = search.leader
    result = describe(best.solution, library.runs[0])
    for index in range(len(plans)):
        equation = _equation(search, best, index, short)
        equation.explained = float(short.explained[index])
        equation.alternatives = _rivals(search, index, short)
        equation.residual_by_size = _residual_by_size(search, index, short)
        overfitted = _is_overfitted(equation)
        findings = Findings(
            explains_the_data=short.explains_the_data(best.price)[index] and not overfitted,
            fits_to_the_noise=short.within_noise[index],
            well_posed=not best.solution.ill_posed,
            has_rivals=bool(equation.alternatives),
            calibrated=is_calibrated(best.solution),
        )
        equation.status = findings.status
        result.equations.append(equation)
        result.notes += findings.remarks(equation.lhs)
        if not equation.fits:
            equation.alternatives = []
            result.notes.append(
                f"No equation for {equation.lhs} explains how the samples change. They may be too "
                "few or too noisy, or the library may lack a term."
            )
    return result


def _is_overfitted(equation: Equation) -> bool:
    """Enough terms fit any smooth field, each gaining a little. A long equation needs every one."""
    scores = [np.abs(value / equation.stderr[term]) for term, value in equation.major.items()]
    return len(scores) >= LONG and bool(np.min(scores) ** 2 < ELBOW**2 * TERM_PRICE)


def _misfit_score(search: TermSearch) -> float:
    """The leader's score against the smoother's noise, which all searches have in common."""
    solution = search.leader.solution
    excess = excess_misfit(solution) / noise_share(solution)
    return damped(excess) + search.leader.price


def _equation(
    search: TermSearch, contender: Contender[Model], index: int, short: Shortfall
) -> Equation:
    solution, plan = for_standard_errors(contender.solution), search.plans[index]
    own = range(search.offsets[index], search.offsets[index + 1])
    indices = search.indices(contender.key)
    expansions = [search.fluxes[i].expansion if i in own else {} for i in indices]
    terms = list(dict.fromkeys(term for expansion in expansions for term in expansion))
    shares = np.array([[expansion.get(term, 0.0) for expansion in expansions] for term in terms])
    values, covariance = shares @ solution.values, shares @ solution.covariance @ shares.T
    errors = np.sqrt(covariance.diagonal() * short.dispersion)
    minor = _are_minor(values, covariance, MINOR_IN_JOINT_FIT**2 * short.gain)
    own_errors = np.sqrt(solution.covariance.diagonal() * short.dispersion).tolist()
    fitted = zip(indices, solution.values.tolist(), own_errors, strict=True)
    return Equation(
        plan.lhs,
        ByTerm(zip(terms, values.tolist(), strict=True)),
        ByTerm(zip(terms, errors.tolist(), strict=True)),
        minor=frozenset(compress(terms, minor)) - plan.products(plan.forced),
        groups=[
            Grouped(g, c, e) for i, c, e in fitted if i in own and (g := search.fluxes[i].group)
        ],
    )


def _are_minor(values: np.ndarray, covariance: np.ndarray, least: float) -> np.ndarray:
    """Terms that stand in for each other each gain little, so they must also do so together."""
    errors = np.sqrt(covariance.diagonal())
    scores, correlations = values / errors, covariance / errors / errors[:, None]
    minor = scores**2 < min(least, np.max(scores**2))
    together = scores[minor] @ np.linalg.pinv(correlations[minor][:, minor]) @ scores[minor]
    return minor & (together < least * minor.sum())


def _rivals(search: TermSearch, index: int, short: Shortfall) -> list[Equation]:
    """The rivals that differ in more than minor terms, best first."""
    close = [search.leader, *rivals(search, short)]
    distinct: dict[frozenset[Term], Equation] = {}
    for equation in (_equation(search, contender, index, short) for contender in close):
        distinct.setdefault(frozenset(equation.major), equation)
    return list(distinct.values())[1 : MAX_RIVALS + 1]


def _residual_by_size(search: TermSearch, index: int, short: Shortfall) -> dict[int, float]:
    """The misfit of the best equation of each size, as a share of that of no change."""
    misfits: dict[int, float] = {}
    for contender in search.ranking()[::-1]:
        misfits[len(contender.key[index])] = sum(fit.misfit for fit in contender.solution.fits)
    own = sum(fit.misfit for fit in search.leader.solution.fits)
    still = own + max(short.gain, 0)
    return {0: 1.0} | {size: (misfits[size] / (still or 1)) ** 0.5 for size in sorted(misfits)}
