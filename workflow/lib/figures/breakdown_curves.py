"""The breakdown study: right terms and error of each method as the corruption grows."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, PercentFormatter

from pdesift.report.style import new_figure, styled
from workflow.lib.figures.score_curves import method_handles, method_lines, right_lines

# By argument of `corrupt`: the axis label, and the words for a fixed value.
AXES = {
    "share": ("share of cells with outliers (%)", "in {:.0%} of cells"),
    "outliers": ("size of outliers (deviations)", "outliers of size {:g}"),
    "noise": ("Gaussian noise (% of deviation)", "noise of {:.0%}"),
}
IN_PERCENT = ("share", "noise")


@styled()
def breakdown_figure(scores: pd.DataFrame, sweeps: Mapping[str, Mapping[str, Any]]) -> Figure:
    """A column per sweep, pooled over models and seeds."""
    figure = new_figure(4.6)
    grid = figure.subplots(2, len(sweeps), squeeze=False, sharex="col", sharey="row")
    methods = list(scores.method.unique())
    # A small offset keeps methods apart that are all right, or all wrong.
    offsets = {method: 0.012 * (i - (len(methods) - 1) / 2) for i, method in enumerate(methods)}
    scores = scores.assign(shifted=scores.right_terms + scores.method.map(offsets))
    for (top, bottom), (argument, sweep) in zip(grid.T, sweeps.items(), strict=True):
        scale = 100 if argument in IN_PERCENT else 1
        runs = scores.assign(level=scale * scores.level)[scores.sweep == argument]
        method_lines(top, runs, "level", "shifted", estimator="mean", errorbar=None)
        right_lines(bottom, runs, "level", "error_percent")
        _label(top, bottom, argument, sweep, scale * np.array(sweep["levels"]))
    runs_per_point = len(scores.groupby(["model", "seed"]))
    grid[0, 0].set(ylabel=f"right terms, of {runs_per_point} runs", ylim=(-0.06, 1.06))
    grid[0, 0].yaxis.set_major_formatter(PercentFormatter(1))
    grid[1, 0].set(ylabel="median error of the right runs (%)", yscale="log")
    figure.legend(handles=method_handles(methods), loc="outside lower center", ncols=len(methods))
    return figure


def _label(
    top: Axes, bottom: Axes, argument: str, sweep: Mapping[str, Any], levels: np.ndarray
) -> None:
    fixed = [
        AXES[name][1].format(value) if name in AXES else f"{name} {value}"
        for name, value in sweep.get("fixed", {}).items()
    ]
    top.set_title(", ".join(fixed) or "no other corruption")
    bottom.set_xlabel(AXES[argument][0])
    if levels.min() > 0 and levels.max() > 50 * levels.min():
        bottom.set_xscale("log")
        bottom.set_xticks(levels, [f"{level:g}" for level in levels])
        bottom.xaxis.set_minor_locator(NullLocator())
