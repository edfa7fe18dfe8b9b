"""How the coefficients change over the data: as fitted functions, or from part to part."""

from collections.abc import Iterator, Sequence

import numpy as np
import xarray as xr

from pdesift.core.result import Equation
from pdesift.report.evidence.parts import Parts
from pdesift.report.pictures.drawing import ROW_HEIGHT, Picture, label, panels, placed, with_units
from pdesift.report.style import BLUE

COLUMNS = 3


def varying_pictures(equations: Sequence[Equation], run: xr.Dataset) -> Iterator[Picture]:
    for equation in equations:
        if equation.coordinate is None or not equation.coefficients:
            continue
        figure, grid = panels(len(equation.coefficients), COLUMNS, 0.85 * ROW_HEIGHT)
        terms = enumerate(equation.coefficients.items(), 1)
        for axes, (index, (term, value)) in zip(grid, terms, strict=True):
            points = placed(axes.xaxis, run[equation.varies_along], equation.coordinate)
            values = np.broadcast_to(value, points.shape)
            margin = 2 * np.abs(equation.stderr.get(term, np.nan))
            for name, part in [("real", values.real), ("imaginary", values.imag)]:
                if name == "real" or np.iscomplexobj(values):
                    axes.plot(points, part, label=name)
                    axes.fill_between(points, part - margin, part + margin, alpha=0.25, linewidth=0)
            axes.set_title(f"$c_{{{index}}}$: {label(term)}")
            axes.set_ylabel(with_units("coefficient", equation.units.get(term)))
            if np.iscomplexobj(values):
                axes.legend()
        bands = " Bands are two standard errors." if equation.stderr else ""
        caption = f"The coefficients in the equation for {equation.lhs}.{bands}"
        yield Picture(f"coefficients_{equation.lhs.name}", figure, caption)


def part_pictures(parts: Parts) -> Iterator[Picture]:
    if not parts.by_part:
        return
    figure, grid = panels(len(parts.whole), COLUMNS, 0.8 + 0.22 * len(parts.by_part), sharey=True)
    for axes, (name, whole) in zip(grid, parts.whole.items(), strict=True):
        fits = [part[name] for part in parts.by_part.values()]
        values, errors = np.array([(fit.value, fit.stderr) for fit in fits], float).T
        margin = 2 * (whole.stderr or 0)
        axes.axvspan(whole.value - margin, whole.value + margin, color=BLUE, alpha=0.2, linewidth=0)
        axes.axvline(whole.value, color=BLUE)
        # The axis is scaled before the parts that say next to nothing are drawn.
        telling = errors < np.fmax(10 * np.nanmedian([*errors, margin]), abs(whole.value) / 2)
        telling &= [fit.determined for fit in fits]
        for row in np.argsort(~telling):
            if not telling[row]:
                axes.set_xlim(axes.get_xlim())
            face = "black" if telling[row] else "white"
            axes.errorbar(values[row], row, xerr=2 * errors[row], fmt="ko", mfc=face, lw=0.8)
        axes.set(title=label(name), xlabel=label(whole.units or ""), ylim=(len(fits) - 0.5, -0.5))
        axes.set_yticks(range(len(fits)), [label(part, 70) for part in parts.by_part])
        axes.locator_params("x", nbins=4)
    yield Picture(
        "parts",
        figure,
        "The same equation, fitted again to each part of the data alone. The line is the reported "
        "value, and its band and the bars are two standard errors. An open dot, which may lie off "
        "the scale, is a part that does not determine the value, or that the equation does not "
        "fit.",
    )
