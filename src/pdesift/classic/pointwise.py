"""PDE-FIND's library: candidate terms evaluated cell by cell from numerical derivatives.

    u_t = Theta xi,    Theta = [1, u, u^2, ..., u_x, u u_x, ..., u_xx, ...],

with one row per cell (Rudy, Brunton, Proctor and Kutz 2017). The DLrSR paper calls it D(Z, Q).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
import xarray as xr

from pdesift.classic.pointwise_form.derivative_settings import differentiator
from pdesift.classic.pointwise_form.derivatives import Differentiator
from pdesift.classic.pointwise_form.pointwise_library import PointwiseLibrary, Sample
from pdesift.classic.pointwise_form.subsampling import Subsampling
from pdesift.core.errors import InputError
from pdesift.core.geometry import Geometry
from pdesift.core.parsing import parse_offered
from pdesift.core.plugins import settings_of
from pdesift.core.runs import dims, names, require_plain_grid
from pdesift.core.search import Search
from pdesift.core.terms import Factor, Function, Group, Term, Variable

# The regression works on a matrix of this many rows and columns.
MAX_TERMS = 2500


def build(
    runs: Sequence[xr.Dataset],
    search: Search,
    *,
    space: str = "polynomial",
    space_degree: int | None = None,
    space_width: float | None = None,
    time: str = "polynomial",
    time_degree: int | None = None,
    time_width: float | None = None,
    points: int | None = None,
    times: int | None = None,
    rows: int | None = None,
    max_rows: int = 300_000,
    seed: int = 0,
) -> PointwiseLibrary:
    """The factors that the terms and left-hand sides need, in the cells where they are reliable.

    `space` and `time` name a scheme of `Differentiator`, which explains degrees and widths.
    `Subsampling` explains the other settings.
    """
    for run in runs:
        require_plain_grid(run)
        if Geometry.of(run).curved:
            raise InputError(
                'Only the method sift knows curved space: choose it, or say `geometry="flat"`.'
            )
    first = runs[0]
    plans = search.candidates(first, partial(default_terms, first, search), _single_term)
    if (count := max(len(plan.terms) for plan in plans)) > MAX_TERMS:
        raise InputError(
            f"{count} candidate terms are more than the {MAX_TERMS} that this method takes: lower "
            "the degree or the order, or list the terms."
        )
    vary, *more = search.varying(first) or (None,)
    if more or vary in names(first):
        raise InputError("Only the method sift lets coefficients vary with two axes or a field.")
    if vary and rows:
        raise InputError("Varying coefficients need whole lines: use `points` and `times`.")
    needed = {plan.lhs for plan in plans}.union(*(t.variables for p in plans for t in p.terms))
    subsampling = Subsampling(points, times, rows, max_rows, seed)
    schemes = ((time, time_degree, time_width), (space, space_degree, space_width))
    samples, notes, details = [], [], []
    for run in runs:
        sources = {variable: _FactorInput.of(run, variable) for variable in sorted(needed, key=str)}
        axes = {
            dim: differentiator(run, dim, *schemes[axis > 0])
            for axis, dim in enumerate(dims(run))
            if any(dim in source.derivative for source in sources.values())
        }
        sample, note = _sample(run, sources, axes, subsampling)
        samples.append(sample)
        notes += note
        derivatives = {dim: {"degree": a.degree, "width": a.width} for dim, a in axes.items()}
        details.append({"derivatives": derivatives, "rpca": _rpca_reports(run)})
    return PointwiseLibrary(
        samples, plans, names(first), list(dims(first)), vary, notes, {"runs": details}
    )


def _single_term(text: str, run: xr.Dataset) -> Term:
    term = parse_offered(text, run)
    if isinstance(term, Group) or any(v.name in names(run, "scalar") for v in term.variables):
        raise InputError(f"Only the method sift takes the term {text!r}: give plain products.")
    return term


from_dataset = PointwiseLibrary.from_dataset


def _rpca_reports(run: xr.Dataset) -> dict[str, dict[str, Any]]:
    """By field, how robust PCA ended, if that was the cleaner."""
    histories = {n: run[f"{n}_history"] for n in names(run) if f"{n}_history" in run}
    return {
        name: {"converged": bool(h.converged), "iterations": h.size, "rank": int(h.attrs["rank"])}
        for name, h in histories.items()
        if "converged" in h.attrs
    }


def time_derivative(run: xr.Dataset, field_name: str, **options: Any) -> xr.DataArray:
    """The field's first time derivative as `build` takes it; NaN where `build` leaves times out."""
    settings = settings_of(build, options)
    scheme = (settings[key] for key in ("time", "time_degree", "time_width"))
    axis = differentiator(run, dims(run)[0], *scheme)
    field = run[field_name]
    inside = np.arange(axis.margin, len(field) - axis.margin)
    rate = np.full(field.shape, np.nan, field.dtype)
    rate[inside] = axis.apply(field.values, 1, 0, inside)
    return xr.DataArray(rate, field.coords, field.dims, str(Variable(field_name, (axis.dim,))))


def default_terms(run: xr.Dataset, search: Search, lhs: Variable) -> list[Term]:
    """Monomials up to the degree, each alone and times one space derivative of a sought field."""
    time, *space = dims(run)
    bases: list[Factor] = [Variable(name) for name in names(run)]
    waves = [Term.of(Variable(name)) for name in names(run) if np.iscomplexobj(run[name])]
    bases += [Function.of("abs", {wave: 1}) for wave in waves]
    monomials = [
        Term.of(*factors)
        for degree in range(search.degree + 1)
        for factors in combinations_with_replacement(bases, degree)
    ]
    derivatives = [
        Term.of(Variable(side.name, along))
        for order in range(1, search.order + 1)
        for side in search.left_hand_sides(run)
        for along in combinations_with_replacement(space, order)
    ]
    damping = [Term.of(Variable(lhs.name, (time,)))] if len(lhs.derivative) == 2 else []
    return [m * derivative for derivative in [Term(), *derivatives] for m in monomials] + damping


@dataclass
class _FactorInput:
    """An array of a run, and the derivatives that remain to be taken to make it a factor."""

    values: np.ndarray
    derivative: tuple[str, ...]

    @staticmethod
    def of(run: xr.Dataset, variable: Variable) -> "_FactorInput":
        """Start from a measured rate where there is one, to differentiate less in time."""
        time, field = dims(run)[0], run[names(run)[0]]
        if variable.name in dims(run):
            return _FactorInput(run[variable.name].variable.set_dims(field.sizes).values, ())
        in_space = tuple(dim for dim in variable.derivative if dim != time)
        in_time = variable.derivative.count(time)
        for measured in range(in_time, 0, -1):
            if (name := str(Variable(variable.name, (time,) * measured))) in names(run, "rate"):
                return _FactorInput(run[name].values, (time,) * (in_time - measured) + in_space)
        return _FactorInput(run[variable.name].values, variable.derivative)


def _sample(
    run: xr.Dataset,
    sources: dict[Variable, _FactorInput],
    axes: dict[str, Differentiator],
    subsampling: Subsampling,
) -> tuple[Sample, list[str]]:
    time, *space = dims(run)
    margins = [axes[dim].margin if dim in axes else 0 for dim in dims(run)]
    arrays = [source.values for source in sources.values() if not source.derivative]
    cells = subsampling.choose(arrays or [run[names(run)[0]].values], margins)
    factors = {}
    for variable, source in sources.items():
        values = source.values
        for axis, (dim, at) in enumerate(zip(dims(run), cells.indices, strict=True)):
            order = source.derivative.count(dim)
            values = axes[dim].apply(values, order, axis, at) if order else values.take(at, axis)
        factors[variable] = cells.matrix(values)
    along = (run[dim].values[at] for dim, at in zip(dims(run), cells.indices, strict=True))
    coordinates = dict(zip((time, *space), cells.coordinates(*along), strict=True))
    return Sample(factors, coordinates), cells.notes
