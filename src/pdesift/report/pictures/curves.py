"""The report's line plots: the fit against the number of terms, and the error over time."""

from collections.abc import Iterator, Sequence

import numpy as np
import xarray as xr
from matplotlib.ticker import MaxNLocator

from pdesift.core.result import Equation
from pdesift.dynamics.prediction.check import RunCheck
from pdesift.report.pictures.drawing import ROW_HEIGHT, WIDTH, Picture, label, placed
from pdesift.report.short_form import entries
from pdesift.report.style import BLUE, GREY, ORANGE, VERMILION, new_figure


def size_pictures(equations: Sequence[Equation]) -> Iterator[Picture]:
    compared = [equation for equation in equations if equation.residual_by_size]
    if not compared:
        return
    figure = new_figure(ROW_HEIGHT, WIDTH)
    for axes, equation in zip(
        figure.subplots(1, len(compared), squeeze=False)[0], compared, strict=True
    ):
        sizes, residuals = np.array(sorted(equation.residual_by_size.items()), float).T
        axes.semilogy(sizes, residuals.clip(np.finfo(float).eps), "o-", label="best of each size")
        # Equal residuals must look equal, so the axis spans a decade at least.
        low, high = axes.get_ylim()
        margin = max(10 * low / high, 1) ** 0.5
        axes.set_ylim(low / margin, high * margin)
        axes.axvline(len(entries(equation)), color=VERMILION, linestyle=":", label="reported")
        axes.set(xlabel="number of terms", ylabel="relative residual", title=label(equation.lhs))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.set_box_aspect(0.5)
        axes.legend()
    caption = (
        "A true equation shows as a sharp drop, after which more terms gain little. On the curve, "
        "a sum with one coefficient counts as one term, however many it multiplies out to."
    )
    if any(min(e.residual_by_size) >= len(entries(e)) > 1 for e in compared):
        caption += " Shorter equations that fit far worse are not shown."
    yield Picture("sizes", figure, caption)


def error_pictures(check: RunCheck, time: xr.DataArray) -> Iterator[Picture]:
    history = check.measures.get("history")
    if not history or not history["time"]:
        return
    figure = new_figure(ROW_HEIGHT, WIDTH)
    axes = figure.subplots()
    times = placed(axes.xaxis, time, history["time"])
    curves = {
        "no_change_error": ("predicting no change", GREY, "--"),
        "error": ("the equation", BLUE, "-"),
        "noise_error": ("expected from noise", ORANGE, ":"),
    }
    for key, (name, colour, line) in curves.items():
        values = np.maximum(history[key], np.finfo(float).eps)
        axes.semilogy(times, values, color=colour, linestyle=line, label=name)
    if (restarts := placed(axes.xaxis, time, check.measures["starts"])[1:]).size:
        foot = axes.get_xaxis_transform()
        axes.plot(
            restarts, 0 * restarts + 0.03, "k|", ms=7, mew=0.5, transform=foot, label="restart"
        )
    axes.set_ylabel("error / standard deviation")
    figure.legend(loc="outside right center")
    yield Picture("error", figure, "The root-mean-square error of the prediction over time.")
