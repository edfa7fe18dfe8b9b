"""The report's line plots: varying coefficients, fit against size, and error over time."""

from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.ticker import MaxNLocator

from pdesift.core.result import Equation
from pdesift.dynamics.prediction.check import RunCheck
from pdesift.report.html.drawing import ROW_HEIGHT, WIDTH, Picture, label, picture
from pdesift.report.style import BLUE, GREY, ORANGE, VERMILION, new_figure

COLUMNS = 3


def coefficient_pictures(equations: Sequence[Equation]) -> Iterator[Picture]:
    for equation in equations:
        if equation.coordinate is None or not equation.coefficients:
            continue
        count, points = len(equation.coefficients), equation.coordinate
        rows = -(-count // COLUMNS)
        figure = new_figure(0.85 * ROW_HEIGHT * rows, WIDTH)
        for index, (term, value) in enumerate(equation.coefficients.items(), 1):
            axes = figure.add_subplot(rows, min(count, COLUMNS), index)
            values = np.broadcast_to(value, points.shape)
            margin = 2 * np.abs(equation.stderr.get(term, np.nan))
            for name, part in [("real", values.real), ("imaginary", values.imag)]:
                if name == "real" or np.iscomplexobj(values):
                    axes.plot(points, part, label=name)
                    axes.fill_between(points, part - margin, part + margin, alpha=0.25, linewidth=0)
            axes.set(xlabel=label(equation.varies_along), title=f"$c_{{{index}}}$: {label(term)}")
            if np.iscomplexobj(values):
                axes.legend()
        bands = " Bands are two standard errors." if equation.stderr else ""
        yield picture(figure, f"The coefficients in the equation for {equation.lhs}.{bands}")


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
        axes.axvline(len(equation.coefficients), color=VERMILION, linestyle=":", label="reported")
        axes.set(xlabel="number of terms", ylabel="relative residual", title=label(equation.lhs))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.set_box_aspect(0.5)
        axes.legend()
    caption = (
        "A true equation shows as a sharp drop, after which more terms gain little. On the curve, "
        "a derivative of a power may count as one term, however many it multiplies out to."
    )
    if any(min(e.residual_by_size) >= len(e.coefficients) > 1 for e in compared):
        caption += " Shorter equations that fit far worse are not shown."
    yield picture(figure, caption)


def error_pictures(check: RunCheck, time: str) -> Iterator[Picture]:
    history = check.measures.get("history")
    if not history or not history["time"]:
        return
    figure = new_figure(ROW_HEIGHT, WIDTH)
    axes = figure.subplots()
    curves = {
        "no_change_error": ("predicting no change", GREY, "--"),
        "error": ("the equation", BLUE, "-"),
        "noise_error": ("expected from noise", ORANGE, ":"),
    }
    for key, (name, colour, line) in curves.items():
        values = np.maximum(history[key], np.finfo(float).eps)
        axes.semilogy(history["time"], values, color=colour, linestyle=line, label=name)
    for index, restart in enumerate(check.measures["starts"][1:]):
        axes.axvline(restart, color="black", linewidth=0.5, label=None if index else "restart")
    axes.set(xlabel=label(time), ylabel="error / standard deviation")
    figure.legend(loc="outside right center")
    yield picture(figure, "The root-mean-square error of the prediction over time.")
