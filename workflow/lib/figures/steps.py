"""Figure 2 of the DLrSR paper: the method's three steps on one data set."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure

from pdesift.classic.pointwise_form.pointwise_library import PointwiseLibrary
from pdesift.core.result import Equation, Result
from pdesift.core.terms import Term
from pdesift.report.notation import LATEX
from pdesift.report.style import BLUE, GREY, new_figure, styled
from workflow.lib.figures.drawing import show_field

SHOWN_TERMS = 4


@styled()
def steps(
    observed: xr.DataArray,
    cleaned: xr.DataArray,
    library: PointwiseLibrary,
    parts: xr.Dataset,
    result: Result,
) -> Figure:
    """`parts` is LrSTR's split of the time derivative, from `lrstr.decompose`."""
    terms, (equation,) = library.plans[0].terms, result.equations
    figure = new_figure(7.4)
    rows = figure.subfigures(4, 1, squeeze=False, height_ratios=(1, 0.9, 1, 0.85))[:, 0]
    first, second, third, last = rows

    _heading(first, "Step 1. Robust PCA splits the data: $U = Z + E_1$")
    _sum(first, {"U": observed, "Z": cleaned, "E_1": observed - cleaned})

    _heading(
        second, f"Step 2. The library $D(Z, Q)$ is built on $Z$: some of its {len(terms)} terms"
    )
    # The chosen terms, among others that have a derivative or a power.
    others = [term for term in terms[2::2] if term not in equation.coefficients]
    shown = sorted([*equation.coefficients, *others][:SHOWN_TERMS], key=terms.index)
    for axes, term in zip(second.subplots(1, len(shown), sharey=True), shown, strict=True):
        values = term.evaluate(library.samples[0].factors.get) + np.zeros(parts.rate.shape)
        show_field(axes, parts.rate.copy(data=values), np.percentile(np.abs(values), 99.9))
        axes.set_title(f"${LATEX.term(term)}$")
        axes.label_outer()

    _heading(
        third, r"Step 3. LrSTR splits the derivative, $U_t = X + E_2$, and fits $X \approx D\xi$"
    )
    _sum(third, {"U_t": parts.rate, "X": parts.low_rank, "E_2": parts.sparse})
    _coefficients(last.subplots(), terms, equation)
    return figure


def _heading(row: SubFigure, text: str) -> None:
    row.suptitle(text, x=0.005, horizontalalignment="left", fontsize=10)


def _sum(row: SubFigure, fields: dict[str, xr.DataArray]) -> None:
    """A whole, its low-rank part and its sparse part, in the colours of the low-rank part."""
    limit = float(np.abs(list(fields.values())[1]).max())
    panels = row.subplots(1, 3, sharey=True)
    for axes, (name, field) in zip(panels, fields.items(), strict=True):
        image = show_field(axes, field, limit)
        axes.set_title(f"${name}$")
        axes.label_outer()
    row.colorbar(image, ax=panels, pad=0.01)


def _coefficients(axes: Axes, terms: tuple[Term, ...], equation: Equation) -> None:
    values = np.array([np.real(equation.coefficients.get(term, 0.0)) for term in terms])
    places = np.arange(len(terms))
    axes.axhline(0, color=GREY, linewidth=0.5)
    axes.vlines(places, 0, values, color=BLUE)
    axes.scatter(places, values, s=14, c=[BLUE if value else GREY for value in values], zorder=3)
    axes.set_xticks(places, [f"${LATEX.term(term)}$" for term in terms], rotation=45)
    axes.set(ylabel=r"$\xi$", title=f"${LATEX.equation(equation)}$", ymargin=0.12)
