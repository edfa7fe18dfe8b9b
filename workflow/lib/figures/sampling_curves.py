"""The sampling study: right terms and error against the number of samples, by level of noise."""

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure
from matplotlib.ticker import FormatStrFormatter, NullLocator, PercentFormatter

from pdesift.report.style import PALETTE, new_figure, styled


@styled()
def sampling_figure(scores: pd.DataFrame, titles: dict[str, str]) -> Figure:
    """A column per model of `titles`, and a colour per level of noise."""
    figure = new_figure(4.6)
    grid = figure.subplots(2, len(titles), squeeze=False, sharex=True, sharey="row")
    scores = scores.sort_values("noise")
    scores["level"] = [f"{100 * noise:g}% noise" for noise in scores.noise]
    levels = list(scores.level.unique())
    # A small offset keeps levels apart that are all right, or all wrong.
    offsets = {level: 0.015 * ((len(levels) - 1) / 2 - i) for i, level in enumerate(levels)}
    scores["shifted"] = scores.right_terms + scores.level.map(offsets)
    palette = dict(zip(levels, sns.color_palette(PALETTE, len(levels)), strict=True))
    looks = {"x": "points", "hue": "level", "palette": palette}
    for (top, bottom), (model, title) in zip(grid.T, titles.items(), strict=True):
        runs = scores[scores.model == model]
        first = top is grid[0, 0]
        dots = {"marker": "o", "markeredgecolor": None}
        sns.lineplot(runs, y="shifted", errorbar=None, legend=first, ax=top, **dots, **looks)
        if len(right := runs[runs.right_terms]):
            errors = looks | {"y": "error_percent", "legend": False, "ax": bottom}
            sns.lineplot(right, estimator="median", errorbar=None, **errors)
            sns.scatterplot(right, linewidth=0, alpha=0.6, **errors)
        top.set_title(title)
        bottom.set(xscale="log", yscale="log", xlabel="number of scattered samples")
    counts = sorted(scores.points.unique())
    grid[1, 0].set_xticks(counts, [f"{count:,}" for count in counts])
    grid[1, 0].xaxis.set_minor_locator(NullLocator())
    grid[1, 0].set_ylabel("error of the right runs (%)")
    grid[1, 0].yaxis.set_major_formatter(FormatStrFormatter("%g"))
    grid[0, 0].set(ylabel=f"right terms, of {scores.seed.nunique()} runs", ylim=(-0.06, 1.06))
    grid[0, 0].yaxis.set_major_formatter(PercentFormatter(1))
    grid[0, 0].get_legend().remove()
    figure.legend(loc="outside lower center", ncols=len(levels))
    return figure
