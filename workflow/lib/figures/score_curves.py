"""Curves of scores against a level, with a colour and a marker per method."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from workflow.lib.figures.method_looks import method_colour, method_marker
from workflow.lib.labels import method_label


def method_palette(methods: Iterable[str]) -> dict[str, str]:
    return {method: method_colour(method) for method in methods}


def method_lines(axes: Axes, scores: pd.DataFrame, x: str, y: str, **options: Any) -> None:
    """`seaborn.lineplot` by the column `method`."""
    methods = scores.method.unique()
    sns.lineplot(
        scores,
        x=x,
        y=y,
        hue="method",
        palette=method_palette(methods),
        style="method",
        markers={method: method_marker(method) for method in methods},
        dashes=False,
        markeredgecolor=None,
        markeredgewidth=1,
        legend=False,
        ax=axes,
        **options,
    )


def right_lines(axes: Axes, scores: pd.DataFrame, x: str, y: str) -> None:
    """The median of the runs with the right terms, in a band over their range.

    A line breaks at a level with no such run: seaborn alone would draw straight across it.
    """
    any_right = scores.groupby(["method", x]).right_terms.any()
    stretch = (~any_right).groupby("method").cumsum().rename("stretch")
    right = scores[scores.right_terms].join(stretch, on=["method", x])
    band = {"errorbar": ("pi", 100), "err_kws": {"alpha": 0.15, "linewidth": 0}}
    for _, unbroken in right.groupby("stretch"):
        method_lines(axes, unbroken, x, y, estimator="median", **band)


def method_handles(methods: Iterable[str]) -> list[Line2D]:
    """For a legend that also lists the methods that have no right run, and so no line."""
    return [
        Line2D([], [], color=method_colour(m), marker=method_marker(m), label=method_label(m))
        for m in methods
    ]
