"""Errors in the supplement's studies: against noise (Figure S14), length, solver and derivative."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from pdesift.core.result import Equation
from pdesift.models.definition import Model
from pdesift.report.notation import LATEX
from pdesift.report.style import PALETTE, new_figure, styled
from workflow.lib.figures.drawing import TRUTH
from workflow.lib.figures.score_curves import method_handles, method_palette, right_lines
from workflow.lib.score_summaries import median_run
from workflow.lib.studies.supplement.published import published_noise_error
from workflow.lib.studies.supplement.variants import best_width, headings, variants

# A run with wrong terms is a cross. Its size is in points.
CROSS, CROSS_SIZE = "x", 5
ERROR = "mean error (%)"


@styled()
def noise_figure(records: pd.DataFrame, published: Mapping[float, Any], model: Model) -> Figure:
    """Each true term's coefficient, and their error, for the median seed at each level."""
    (truth,) = model.truth()
    ours = _median_runs(records, "noise_percent")
    for term in truth.coefficients:
        ours[str(term)] = [r.equations[0].coefficients.get(term, 0.0) for r in ours.result]
    runs = pd.concat([_published_runs(published, truth), ours], ignore_index=True)

    figure = new_figure(2.7)
    *panels, errors = figure.subplots(1, len(truth.coefficients) + 1, sharex=True)
    for axes, (term, value) in zip(panels, truth.coefficients.items(), strict=True):
        true = axes.axhline(value, **TRUTH, label="true")
        _curves(axes, runs, "noise_percent", str(term))
        axes.set(xlabel="noise (%)", ylabel=f"coefficient of ${LATEX.term(term)}$")
    _curves(errors, runs, "noise_percent", "error_percent")
    errors.set(xlabel="noise (%)", ylabel=ERROR, yscale="log")
    figure.suptitle(f"{model.title} under Gaussian noise")
    _legend(figure, [true, *method_handles(["published", *variants(records)])])
    return figure


@styled()
def length_figure(records: pd.DataFrame) -> Figure:
    """The median seed's error against the length of each random walk, with the other seeds'."""
    walks = dict(iter(records.groupby("example", sort=False)))
    figure = new_figure(2.8)
    row = figure.subplots(1, len(walks), sharey=True, squeeze=False)[0]
    for axes, (example, runs) in zip(row, walks.items(), strict=True):
        _points(
            axes,
            runs.assign(method=runs.variant),
            "steps",
            "error_percent",
            s=6,
            alpha=0.35,
            linewidth=0,
        )
        _curves(axes, _median_runs(runs, "steps"), "steps", "error_percent")
        axes.set(title=example.replace("_", " "), xlabel="steps", ylabel=ERROR)
    # Only now, since the panels share their axis and seaborn would draw in its scale.
    for axes in row:
        axes.set(xscale="log", yscale="log")
    _legend(figure, method_handles(variants(records)))
    return figure


@styled()
def variants_figure(records: pd.DataFrame, models: Mapping[str, Model]) -> Figure:
    """A panel per example, a row per solver or derivative, and a colour per level of noise."""
    rows, levels = variants(records), sorted(records.noise_percent.unique())
    cases = records.groupby(["example", "noise_percent", "variant"])
    runs = pd.DataFrame([median_run(best_width(case)) for _, case in cases])
    offsets = {noise: 0.2 * (i - (len(levels) - 1) / 2) for i, noise in enumerate(levels)}
    runs["height"] = runs.variant.map(rows.index) + runs.noise_percent.map(offsets)
    colours = {noise: PALETTE[i % len(PALETTE)] for i, noise in enumerate(levels)}
    markers = {noise: "os^Dv"[i % 5] for i, noise in enumerate(levels)}

    figure = new_figure(0.28 * len(rows) + 1.1)
    examples = dict(iter(runs.groupby("example")))
    panels = figure.subplots(1, len(examples), sharex=True, sharey=True, squeeze=False)[0]
    look = {"x": "error_percent", "y": "height", "hue": "noise_percent", "palette": colours}
    for axes, (example, shown) in zip(panels, examples.items(), strict=True):
        axes.set_xscale("log")
        right, wrong = shown[shown.right_terms], shown[~shown.right_terms]
        _scatter(axes, right, **look, style="noise_percent", markers=markers, s=20, linewidth=0)
        _scatter(axes, wrong, **look, marker=CROSS, s=CROSS_SIZE**2, linewidth=1)
        axes.set(title=models[example].title, xlabel=ERROR, ylabel="", axisbelow=True)
        axes.grid(axis="y", color="0.9")
    panels[0].set_yticks(range(len(rows)), headings(records))
    panels[0].set_ylim(len(rows) - 0.5, -0.5)
    _legend(figure, [_key(f"{n:g}% noise", colours[n], markers[n]) for n in levels])
    return figure


def _published_runs(published: Mapping[float, Any], truth: Equation) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "method": "published",
            "noise_percent": noise,
            "right_terms": not entry.get("wrong"),
            "error_percent": published_noise_error(entry, truth),
            **{str(term): entry[str(term)] for term in truth.coefficients},
        }
        for noise, entry in published.items()
    )


def _median_runs(records: pd.DataFrame, level: str) -> pd.DataFrame:
    """Each variant's median run at each level. A variant is drawn as a method of its own."""
    runs = pd.DataFrame([median_run(group) for _, group in records.groupby(["variant", level])])
    return runs.assign(method=runs.variant)


def _curves(axes: Axes, runs: pd.DataFrame, x: str, y: str) -> None:
    """A line through each method's runs with the right terms, and a cross for each other run."""
    right_lines(axes, runs, x, y)
    _points(axes, runs[~runs.right_terms], x, y, marker=CROSS, s=CROSS_SIZE**2, linewidth=1)


def _points(axes: Axes, runs: pd.DataFrame, x: str, y: str, **look: Any) -> None:
    palette = method_palette(runs.method)
    _scatter(axes, runs.dropna(subset=y), x=x, y=y, hue="method", palette=palette, **look)


def _scatter(axes: Axes, runs: pd.DataFrame, **options: Any) -> None:
    if len(runs):  # seaborn warns of a palette without data.
        sns.scatterplot(runs, legend=False, ax=axes, **options)


def _key(label: str, colour: str, marker: str, **look: Any) -> Line2D:
    return Line2D([], [], label=label, color=colour, marker=marker, linestyle="", **look)


def _legend(figure: Figure, handles: Sequence[Line2D]) -> None:
    wrong = _key("wrong terms, or no equation", "black", CROSS, markersize=CROSS_SIZE)
    figure.legend(handles=[*handles, wrong], loc="outside lower center", ncols=len(handles) + 1)
