"""Figures 4 to 6 of the DLrSR paper: varying coefficients as each method found them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from pdesift.core.result import Result
from pdesift.models.definition import Model
from pdesift.report.notation import LATEX
from pdesift.report.style import new_figure, styled
from workflow.lib.figures.drawing import TRUTH
from workflow.lib.figures.method_looks import method_colour, method_marker
from workflow.lib.labels import method_label, scenario_label
from workflow.lib.score_summaries import error_digits
from workflow.lib.scoring import score


@styled()
def coefficients(model: Model, results: Mapping[str, Result], scenario: str) -> Figure:
    """A column per true term: the coefficient, and below it each method's error."""
    (truth,) = model.truth()
    along = str(truth.varies_along)
    figure = new_figure(4.3)
    figure.suptitle(f"{model.title}: {scenario_label(scenario, maths=True)}", fontsize=10)
    grid = figure.subplots(2, len(truth.coefficients), squeeze=False, sharex=True)
    for (top, bottom), (term, values) in zip(grid.T, truth.coefficients.items(), strict=True):
        top.plot(truth.coordinate, values, **TRUTH)
        # The view stays on the truth; a failed method may be off by orders of magnitude.
        margin = 0.35 * (np.ptp(values) or np.abs(values).max())
        limits = (np.min(values) - margin, np.max(values) + margin)
        top.set(title=f"Coefficient of ${LATEX.term(term)}$", ylim=limits)
        bottom.set(xlabel=f"${along}$", yscale="log")
        bottom.sharey(grid[1, 0])
    grid[0, 0].set_ylabel(rf"$\xi({along})$")
    grid[1, 0].set_ylabel(r"error $|\xi - \hat\xi|$")

    legend = [Line2D([], [], label=r"truth $\hat\xi$", **TRUTH)]
    for index, (method, result) in enumerate(results.items()):
        (found,), verdict = result.equations, score(result, model)
        points = (truth.grid | found.grid)[along]
        assert points is not None
        look = _look(method, verdict.right_terms, index, len(points))
        (exact,) = model.truth({along: points})
        for (top, bottom), (term, values) in zip(grid.T, exact.coefficients.items(), strict=True):
            ours = np.real(np.zeros(len(points)) + found.coefficients.get(term, 0.0))
            top.plot(points, ours, **look)
            bottom.plot(points, np.abs(ours - values), **look)
        remark = (
            f"{error_digits(verdict.error_percent)}%" if verdict.right_terms else "† wrong terms"
        )
        legend.append(Line2D([], [], label=f"{method_label(method)}: {remark}", **look))
    figure.legend(handles=legend, loc="outside lower center", ncols=len(legend), columnspacing=1.2)
    return figure


def _look(method: str, right: bool, index: int, length: int) -> dict[str, Any]:
    look: dict[str, Any] = {"color": method_colour(method), "linewidth": 0.6}
    if not right:  # A line through wild values would hide the other methods.
        crosses = {"marker": "x", "markersize": 2.2, "markeredgewidth": 0.45, "linestyle": "none"}
        return look | crosses | {"markevery": (index % 2, max(length // 120, 1)), "zorder": 1}
    # Markers at staggered places keep curves apart that lie on one another.
    stride = max(length // 6, 1)
    return look | {"marker": method_marker(method), "markevery": (stride * index // 4, stride)}
