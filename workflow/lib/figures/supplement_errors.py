"""Errors in the supplement's studies: against noise (Figure S14), length, solver and derivative."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from pdesift.models.definition import Model
from pdesift.report.notation import LATEX
from pdesift.report.style import (
    GREY,
    PALETTE,
    TRUTH,
    method_colour,
    method_marker,
    new_figure,
    styled,
)
from workflow.lib.labels import method_label
from workflow.lib.score_summaries import median_run
from workflow.lib.studies.supplement.published import published_noise_error
from workflow.lib.studies.supplement.variants import best_width, headings, variants

CROSS: dict[str, Any] = {"marker": "x", "linestyle": "", "markersize": 5}
ERROR = "mean error (%)"


@styled()
def noise_figure(records: pd.DataFrame, published: Mapping[float, Any], model: Model) -> Figure:
    """Each true term's coefficient, and their error, for the median seed at each level."""
    (truth,) = model.truth()
    figure = new_figure(2.7)
    *panels, errors = figure.subplots(1, len(truth.coefficients) + 1, sharex=True)
    levels = np.array(list(published))
    right = np.array([not entry.get("wrong") for entry in published.values()])
    theirs = {"color": GREY, "marker": "s", "label": "published"}
    for axes, (term, value) in zip(panels, truth.coefficients.items(), strict=True):
        axes.axhline(value, **TRUTH, label="true")
        axes.set_ylabel(f"coefficient of ${LATEX.term(term)}$")
        _curve(axes, levels, [entry[str(term)] for entry in published.values()], right, theirs)
    errors.plot(levels, [published_noise_error(e, truth) for e in published.values()], **theirs)
    for variant in variants(records):
        runs = _medians(records[records.variant == variant], "noise_percent")
        for axes, term in zip(panels, truth.coefficients, strict=True):
            found = [result.equations[0].coefficients.get(term, 0.0) for result in runs.result]
            _curve(axes, runs.noise_percent, found, runs.right_terms, _look(variant))
        _curve(errors, runs.noise_percent, runs.error_percent, runs.right_terms, _look(variant))
    errors.set(ylabel=ERROR, yscale="log")
    for axes in (*panels, errors):
        axes.set_xlabel("noise (%)")
    figure.suptitle(f"{model.title} under Gaussian noise")
    _legend(figure, panels[0])
    return figure


@styled()
def length_figure(records: pd.DataFrame) -> Figure:
    """The median seed's error against the length of each random walk, with the other seeds'."""
    walks = dict(iter(records.groupby("example", sort=False)))
    figure = new_figure(2.8)
    row = figure.subplots(1, len(walks), sharey=True, squeeze=False)[0]
    for axes, (example, of_walk) in zip(row, walks.items(), strict=True):
        for variant in variants(records):
            every = of_walk[of_walk.variant == variant]
            runs, look = _medians(every, "steps"), _look(variant)
            axes.plot(every.steps, every.error_percent, ".", color=look["color"], alpha=0.35)
            _curve(axes, runs.steps, runs.error_percent, runs.right_terms, look)
        axes.set(title=example.replace("_", " "), xlabel="steps", xscale="log", yscale="log")
    row[0].set_ylabel(ERROR)
    _legend(figure, row[0])
    return figure


@styled()
def variants_figure(records: pd.DataFrame, models: Mapping[str, Model]) -> Figure:
    """A panel per example, a row per solver or derivative, and a colour per level of noise."""
    examples, rows = dict(iter(records.groupby("example"))), variants(records)
    levels = sorted(records.noise_percent.unique())
    figure = new_figure(0.28 * len(rows) + 1.1)
    panels = figure.subplots(1, len(examples), sharex=True, sharey=True, squeeze=False)[0]
    for axes, (example, of_example) in zip(panels, examples.items(), strict=True):
        for index, noise in enumerate(levels):
            at_level = of_example[of_example.noise_percent == noise]
            if at_level.empty:
                continue
            runs = pd.DataFrame(
                median_run(best_width(at_level[at_level.variant == v])) for v in rows
            )
            heights = np.arange(len(rows)) + 0.2 * (index - (len(levels) - 1) / 2)
            look = {"color": PALETTE[index % len(PALETTE)], "marker": "os^Dv"[index % 5]}
            look |= {"linestyle": "", "label": f"{noise:g}% noise"}
            _curve(axes, runs.error_percent, heights, runs.right_terms, look)
        axes.set(title=models[example].title, xlabel=ERROR, xscale="log")
        axes.grid(axis="y", color="0.9")
    panels[0].set_yticks(range(len(rows)), headings(records))
    panels[0].set_ylim(len(rows) - 0.5, -0.5)
    _legend(figure, panels[0])
    return figure


def _medians(runs: pd.DataFrame, level: str) -> pd.DataFrame:
    return pd.DataFrame(median_run(group) for _, group in runs.groupby(level))


def _look(method: str) -> dict[str, Any]:
    colour, marker = method_colour(method), method_marker(method)
    return {"color": colour, "marker": marker, "label": method_label(method)}


def _curve(axes: Axes, x: Any, y: Any, right: Any, look: dict[str, Any]) -> None:
    """A line through the runs with the right terms, and a cross for each of the others."""
    x, y, right = np.asarray(x, float), np.asarray(y, float), np.asarray(right, bool)
    axes.plot(x, np.where(right, y, np.nan), **look)
    axes.plot(x[~right], y[~right], color=look["color"], **CROSS)


def _legend(figure: Figure, axes: Axes) -> None:
    handles = axes.get_legend_handles_labels()[0]
    handles.append(Line2D([], [], color="black", label="wrong terms, or no equation", **CROSS))
    figure.legend(handles=handles, loc="outside lower center", ncols=len(handles))
