"""The breakdown study: right terms and error of each method as the corruption grows."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, PercentFormatter

from pdesift.report.style import method_colour, method_marker, new_figure, styled
from workflow.lib.labels import method_label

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
    for (top, bottom), (argument, sweep) in zip(grid.T, sweeps.items(), strict=True):
        scale = 100 if argument in IN_PERCENT else 1
        for index, method in enumerate(methods):
            runs = scores[(scores.sweep == argument) & (scores.method == method)]
            # A small offset keeps methods apart that are all right, or all wrong.
            _draw(top, bottom, runs, method, scale, 0.012 * (index - (len(methods) - 1) / 2))
        _label(top, bottom, argument, sweep, scale * np.array(sweep["levels"]))
    runs_per_point = len(scores.groupby(["model", "seed"]))
    grid[0, 0].set(ylabel=f"right terms, of {runs_per_point} runs", ylim=(-0.06, 1.06))
    grid[0, 0].yaxis.set_major_formatter(PercentFormatter(1))
    grid[1, 0].set(ylabel="median error of the right runs (%)", yscale="log")
    handles, labels = grid[0, 0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=len(methods))
    return figure


def _draw(
    top: Axes, bottom: Axes, runs: pd.DataFrame, method: str, scale: float, offset: float
) -> None:
    look: dict[str, Any] = {"color": method_colour(method), "marker": method_marker(method)}
    rate = runs.groupby("level").right_terms.mean()
    errors = runs.error_percent.where(runs.right_terms).groupby(runs.level)
    levels = scale * rate.index
    top.plot(levels, rate + offset, label=method_label(method), **look)
    bottom.plot(levels, errors.median(), **look)
    bottom.fill_between(levels, errors.min(), errors.max(), color=look["color"], alpha=0.15, lw=0)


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
