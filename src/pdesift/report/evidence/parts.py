"""Fit the same equation again to each part of the data. A true law has the same numbers in all."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
import xarray as xr

from pdesift.core.algebra import add
from pdesift.core.dates import span_text
from pdesift.core.errors import InputError
from pdesift.core.formulas import MAX_PARAMETERS, Formulas
from pdesift.core.progress import track
from pdesift.core.result import Equation, Parameter, Result
from pdesift.core.runs import dims
from pdesift.core.terms import Sum, Term, Variable
from pdesift.report.notation import TEXT
from pdesift.report.short_form import entries
from pdesift.sift.parameters.estimation import fit_parameters
from pdesift.sift.sampling import is_sparse
from pdesift.stages import denoise

MOST_RUNS = 4
# The time of a full grid is cut in three if it has this many points. All else is halved.
LONG_RECORD = 90
# An axis is not cut if it has fewer points than this: in time, and in space.
FEWEST_TIMES, FEWEST_PLACES = 5, 9


@dataclass
class Parts:
    """By name, each number as it is reported, and as it comes out in each part."""

    whole: dict[str, Parameter] = field(default_factory=dict)
    by_part: dict[str, dict[str, Parameter]] = field(default_factory=dict)


def fit_parts(
    result: Result,
    formulas: Formulas | None,
    runs: Sequence[xr.Dataset],
    cleaned: Sequence[xr.Dataset],
) -> Parts:
    """The numbers are the parameters of `formulas`, or else the coefficients of the major terms."""
    if result.status == "no_equation" or not has_constant_coefficients(result.equations):
        return Parts()
    whole = result.parameters
    if formulas is None:
        formulas, whole = _as_formulas(result.equations)
    if not 0 < len(whole) <= MAX_PARAMETERS:
        return Parts()
    if result.method != "sift":
        cleaned = [denoise(run, "repair") for run in runs[:MOST_RUNS]]
    estimator = result.estimator if result.estimator == "joint_fit" else None
    parts = Parts(whole)
    for label, part in track(list(_parts(cleaned[:MOST_RUNS])), "Fitting the parts"):
        # A part may hold too little for any fit.
        with suppress(InputError):
            refit = fit_parameters(part, formulas, estimator)
            for parameter in refit.parameters.values():
                parameter.determined &= refit.status != "no_equation"
            parts.by_part[label] = dict(zip(whole, refit.parameters.values(), strict=True))
    return parts


def has_constant_coefficients(equations: Sequence[Equation]) -> bool:
    return not any(np.ndim(c) for e in equations for c in e.coefficients.values())


def _as_formulas(equations: Sequence[Equation]) -> tuple[Formulas, dict[str, Parameter]]:
    """A parameter for each real number in a major coefficient. Minor terms keep their values."""
    sides: dict[Variable, Sum] = {}
    whole = {}
    for equation in equations:
        summands: list[tuple[Term, complex]] = []
        for entry in entries(equation):
            value = complex(entry.coefficient)
            if entry.minor:
                summands += [(term, weight * value) for term, weight in entry.parts.items()]
                continue
            factors = {"Re of ": 1, "Im of ": 1j} if np.iscomplexobj(entry.coefficient) else {"": 1}
            for part, factor in factors.items():
                name = part + TEXT.term(entry.term) + f" in {equation.lhs}" * (len(equations) > 1)
                unknown = Term.of(_unknown(name))
                summands += [(term * unknown, factor * w) for term, w in entry.parts.items()]
                error = None if entry.stderr is None else abs(complex(entry.stderr))
                whole[name] = Parameter((value / factor).real, error, units=entry.units or None)
        sides[equation.lhs] = add(summands)
    start, lower, upper = np.outer([np.nan, -np.inf, np.inf], np.ones(len(whole)))
    return Formulas(sides, tuple(map(_unknown, whole)), start, lower, upper), whole


def _unknown(name: str) -> Variable:
    return Variable(f"the coefficient of {name}")


def _parts(runs: Sequence[xr.Dataset]) -> Iterator[tuple[str, list[xr.Dataset]]]:
    """Each run if there are several, and stretches of each axis of the first."""
    run, of_run = runs[0], "run 1, " if len(runs) > 1 else ""
    if of_run:
        yield from ((f"run {number}", [each]) for number, each in enumerate(runs, 1))
    # The joint fit is slow on a plane, so there only time is cut.
    for dim in dims(run)[: 1 if is_sparse(run) and len(dims(run)) > 2 else None]:
        points = np.unique(run[dim])
        is_long = dim == dims(run)[0] and len(points) >= LONG_RECORD and not is_sparse(run)
        count = 3 if is_long else 2
        # Neighbouring parts share the point between them, which few frames cannot spare.
        ends = points[np.linspace(0, len(points) - 1, count + 1).round().astype(int)]
        if len(points) < (FEWEST_TIMES if dim == dims(run)[0] else FEWEST_PLACES):
            continue
        for low, high in zip(ends, ends[1:], strict=False):
            inside = np.flatnonzero((run[dim] >= low) & (run[dim] <= high))
            label = f"{of_run}{dim}: {span_text(low, high, run[dim])}"
            part = run.isel({run[dim].dims[0]: inside})
            # A part that is too narrow for the weak form would take far longer than the whole did.
            if is_sparse(run) or not is_sparse(part):
                yield label, [part]
