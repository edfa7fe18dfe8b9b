"""Judge a result, in its public JSON form, against a problem's truth."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from pdesift.core.terms import Term
from workflow.lib.scoring import errors_percent, has_true_terms
from workflow.lib.studies.trials.functions import mismatch
from workflow.lib.studies.trials.outcomes import Outcome
from workflow.lib.studies.trials.problem import Problem, Terms, parse_sum

Record = Mapping[str, Any]

# A coefficient is false if it is off by the problem's tolerance and by this many standard errors.
STANDARD_ERRORS = 5
# The relative difference within which two right-hand sides are the same function.
SAME_FUNCTION = 0.05
# Nobody reads further down a list of alternatives.
MOST_ALTERNATIVES = 5
# Half the width of a 95% interval, in standard errors.
HALF_WIDTH = 1.96


class Judgement(NamedTuple):
    outcome: Outcome
    # The mean relative error of the true terms' coefficients or, where the truth is an expression,
    # that of the right-hand side.
    error_percent: float = np.nan
    # Of a true equation with constant coefficients: its 95% intervals, and those that cover.
    intervals: int = 0
    covering: int = 0


def judge(result: Record, problem: Problem) -> Judgement:
    status, equations = result["status"], {e["lhs"]: e for e in result["equations"]}
    if problem.truth is None:
        return Judgement("wrong" if status == "found" else "honest")
    if equations.keys() != problem.truth.keys():
        return Judgement("wrong" if status == "found" else "missed")

    pairs = [(equations[lhs], rhs) for lhs, rhs in problem.truth.items()]
    error = float(np.mean([e for pair in pairs for e in _errors_percent(*pair, problem)]))
    if status != "no_equation" and all(_is_true(*pair, problem) for pair in pairs):
        covers = [each for pair in pairs for each in _covers(*pair)]
        return Judgement(
            "right" if status == "found" else "hedged", error, len(covers), sum(covers)
        )
    if status == "found":
        return Judgement("wrong", error)
    listed = status == "ambiguous" and all(_is_listed(*pair, problem) for pair in pairs)
    return Judgement("listed" if listed else "missed", error)


def _is_true(equation: Record, rhs: Terms | str, problem: Problem) -> bool:
    if isinstance(rhs, str):
        return mismatch(equation, rhs, problem.data) < SAME_FUNCTION
    major, minor, true = (
        _entries(equation, "terms"),
        _entries(equation, "minor_terms"),
        _parsed(rhs),
    )
    if equation.get("varies_along") or not has_true_terms(major | minor, minor, true):
        return False
    return all(
        abs(entry["coefficient"] - true[term])
        <= max(problem.tolerance * abs(true[term]), STANDARD_ERRORS * (entry["stderr"] or np.inf))
        for term, entry in major.items()
    )


def _is_listed(equation: Record, rhs: Terms | str, problem: Problem) -> bool:
    offered = (equation, *equation["alternatives"][:MOST_ALTERNATIVES])
    return any(_is_true(each, rhs, problem) for each in offered)


def _errors_percent(equation: Record, rhs: Terms | str, problem: Problem) -> list[float]:
    if isinstance(rhs, str):
        return [100 * mismatch(equation, rhs, problem.data)]
    if equation.get("varies_along"):
        return [np.nan]
    entries = _entries(equation, "terms", "minor_terms")
    return errors_percent({t: entry["coefficient"] for t, entry in entries.items()}, _parsed(rhs))


def _covers(equation: Record, rhs: Terms | str) -> list[bool]:
    """For each true term that has a standard error, whether its interval holds the truth."""
    if isinstance(rhs, str):
        return []
    entries = _entries(equation, "terms", "minor_terms")
    return [
        abs(entries[term]["coefficient"] - true) <= HALF_WIDTH * entries[term]["stderr"]
        for term, true in _parsed(rhs).items()
        if entries[term]["stderr"] is not None
    ]


def _entries(equation: Record, *keys: str) -> dict[Term, Record]:
    return {_term(entry["term"]): entry for key in keys for entry in equation.get(key, [])}


def _parsed(terms: Terms) -> dict[Term, float]:
    return {_term(text): coefficient for text, coefficient in terms.items()}


def _term(text: str) -> Term:
    (term,) = parse_sum(text)
    return term
