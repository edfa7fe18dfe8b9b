"""How the coefficients change over the data: as fitted functions, or from part to part."""

from collections.abc import Iterator, Sequence

import numpy as np
import xarray as xr
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from pdesift.core.result import Equation
from pdesift.core.runs import dims
from pdesift.report.evidence.parts import Parts
from pdesift.report.notation import TEXT
from pdesift.report.pictures.drawing import (
    ROW_HEIGHT,
    Picture,
    colours_for,
    draw_plane,
    label,
    panels,
    placed,
    real_parts,
    with_units,
)
from pdesift.report.short_form import Entry, entries
from pdesift.report.style import BLUE

COLUMNS = 3
ERROR = "standard error"


def varying_pictures(equations: Sequence[Equation], run: xr.Dataset) -> Iterator[Picture]:
    """Only those coefficients that do vary are drawn."""
    for equation in equations:
        if not (varying := [entry for entry in entries(equation) if np.ndim(entry.coefficient)]):
            continue
        has_errors = any(entry.stderr is not None for entry in varying)
        if len(equation.grid) == 1:
            figure, errors = _curves(varying, equation, run), " Bands are two standard errors."
        else:
            figure, errors = _maps(varying, equation, run), " Beside each is its standard error."
            if any(np.isnan(entry.determined).any() for entry in varying):
                errors += " In grey cells the data says too little."
        caption = f"The varying coefficients in the equation for {equation.lhs}."
        yield Picture(f"coefficients_{equation.lhs.name}", figure, caption + errors * has_errors)


def _curves(varying: Sequence[Entry], equation: Equation, run: xr.Dataset) -> Figure:
    ((along, coordinate),) = equation.grid.items()
    figure, grid = panels(len(varying), COLUMNS, 0.85 * ROW_HEIGHT)
    for axes, entry in zip(grid, varying, strict=True):
        points, values = placed(axes.xaxis, run[along], coordinate), np.asarray(entry.coefficient)
        margin = 2 * _errors(entry)
        for name, part in [("real", values.real), ("imaginary", values.imag)]:
            if name == "real" or np.iscomplexobj(values):
                axes.plot(points, part, label=name)
                axes.fill_between(points, part - margin, part + margin, alpha=0.25, linewidth=0)
        axes.set(title=_title(entry), ylabel=with_units("coefficient", entry.units))
        if np.iscomplexobj(values):
            axes.legend()
    return figure


def _maps(varying: Sequence[Entry], equation: Equation, run: xr.Dataset) -> Figure:
    """As in the maps of the data, time runs upwards, or else the second space axis."""
    coords = {name: (name, points, run[name].attrs) for name, points in equation.grid.items()}
    first, second = (dim for dim in dims(run) if dim in coords)
    order = (first, second) if first == dims(run)[0] else (second, first)
    planes = []
    for entry in varying:
        values = xr.DataArray(entry.determined, coords, list(coords)).transpose(*order)
        errors = xr.DataArray(_errors(entry), coords, list(coords)).transpose(*order)
        for title, part in real_parts(_title(entry), values).items():
            planes += [(title, part(values), entry.units), (ERROR, errors, entry.units)]
    figure, grid = panels(len(planes), 2, ROW_HEIGHT, sharex=True, sharey=True)
    for axes, (title, plane, units) in zip(grid, planes, strict=True):
        colours = colours_for(plane.values)
        # An error grows by decades where the field is level.
        if title == ERROR and colours["vmax"] > 10 * colours["vmin"] > 0:
            colours["norm"] = LogNorm(colours.pop("vmin"), colours.pop("vmax"))
        image = draw_plane(axes, plane, title, **colours)
        figure.colorbar(image, ax=axes, label=label(units))
    return figure


def _title(entry: Entry) -> str:
    return f"$c_{{{entry.number}}}$: {label(TEXT.term(entry.term))}"


def _errors(entry: Entry) -> np.ndarray:
    errors = np.nan if entry.stderr is None else np.abs(entry.stderr)
    return np.broadcast_to(errors, np.shape(entry.coefficient))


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
