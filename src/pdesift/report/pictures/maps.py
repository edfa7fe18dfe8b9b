"""The report's figures of fields: the data with its repairs, the residual and the prediction."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from pdesift.core.result import Equation
from pdesift.core.runs import names
from pdesift.dynamics.prediction.check import RunCheck
from pdesift.report.pictures.drawing import (
    ROW_HEIGHT,
    WIDTH,
    Picture,
    colours_for,
    cut,
    draw_plane,
    label,
    panels,
    real_parts,
)
from pdesift.report.style import VERMILION, new_figure
from pdesift.report.units import units_of


def data_pictures(raw: xr.Dataset, cleaned: xr.Dataset, of_run: str) -> Iterator[Picture]:
    for name in names(raw):
        plane, where = cut(cleaned[name])
        after = cleaned[name].isel(plane).load()
        # A cleaner may have cut off an edge.
        before = raw[name].sel(after.coords, method="nearest").load()
        marks, units = cleaned.get(f"{name}_repaired"), raw[name].attrs.get("units", "")
        if marks is None and np.array_equal(before, after, equal_nan=True):
            figure, story = _single(name, after, units), ", which the method used as it is."
        else:
            figure, thirds = _pair(name, units, {" as read": before, " as used": after}, after)
            for axes, part in thirds:
                if marks is None:
                    _draw_signed(axes, part(before - after), "Removed", units)
                else:
                    colours = {"cmap": ListedColormap(["white", VERMILION]), "vmin": 0, "vmax": 1}
                    draw_plane(axes, 1.0 * marks.isel(plane), "Repaired cells", **colours)
            last = "what cleaning removed" if marks is None else "the repaired cells in orange"
            story = f": before and after cleaning, and {last}."
        caption = f"{name}{of_run}{where}{story}{_grey(before + after, 'missing')}"
        yield Picture(f"data_{name}", figure, caption)


def residual_pictures(
    equations: Sequence[Equation], check: RunCheck, of_run: str
) -> Iterator[Picture]:
    for equation, (name, residual) in zip(equations, check.residual.items(), strict=False):
        plane, where = cut(residual)
        caption = (
            f"{equation.lhs} minus the right-hand side{of_run}{where}, by finite differences on "
            "the smoothed data. A pattern that follows the data's features points to a missing "
            "term or to a coarse grid."
        )
        units = units_of(equation.lhs, check.data[name].to_dataset(name=name))
        figure = _single(f"residual of {equation.lhs}", residual.isel(plane), units, True)
        yield Picture(f"residual_{name}", figure, caption)


def prediction_pictures(check: RunCheck) -> Iterator[Picture]:
    source, described = ("data", "the cleaned data, smoothed,")
    if check.reconstruction is not None:
        source, described = ("fitted field", "the field that was fitted to the samples,")
    for name, forecast in check.predicted.items():
        time = forecast.dims[0]
        last = int(np.searchsorted(forecast[time].values, check.measures["end"]))
        plane, where = cut(forecast, last)
        data, predicted = check.data[name].isel(plane), forecast.isel(plane)
        units = data.attrs.get("units", "")
        figure, thirds = _pair(name, units, {f": {source}": data, ": prediction": predicted}, data)
        for axes, part in thirds:
            _draw_signed(axes, part(predicted - data), f"Prediction minus {source}", units)
        caption = f"{name}{where}: {described} beside its prediction."
        caption += _grey(predicted, "boundary values, or not predicted")
        yield Picture(f"prediction_{name}", figure, caption)


def _pair(
    name: str, units: str, planes: Mapping[str, xr.DataArray], scale: xr.DataArray
) -> tuple[Figure, list[tuple[Axes, Any]]]:
    """Two planes, by the ends of their titles, in the colours that suit `scale`.

    Each real part has a row. Its third panel is left empty, and is returned with that part.
    """
    parts = real_parts(name, scale)
    figure = new_figure(ROW_HEIGHT * len(parts), WIDTH)
    grid = figure.subplots(len(parts), 3, squeeze=False, sharex=True, sharey=True)
    for row, (title, part) in zip(grid, parts.items(), strict=True):
        colours = colours_for(part(scale.values))
        for axes, (ending, plane) in zip(row, planes.items(), strict=False):
            image = draw_plane(axes, part(plane), label(title) + ending, **colours)
        figure.colorbar(image, ax=row[1], label=label(units))
        for axes in row[1:]:
            axes.yaxis.label.set_visible(False)
    return figure, list(zip(grid[:, 2], parts.values(), strict=True))


def _single(name: str, field: xr.DataArray, units: str, about_zero: bool = False) -> Figure:
    parts = real_parts(name, field)
    figure, row = panels(len(parts), len(parts), 1.2 * ROW_HEIGHT)
    for axes, (title, part) in zip(row, parts.items(), strict=True):
        colours = colours_for(part(field.values), about_zero)
        figure.colorbar(draw_plane(axes, part(field), label(title), **colours), label=label(units))
        axes.set_box_aspect(0.6)
    figure.set_layout_engine("compressed")
    return figure


def _draw_signed(axes: Axes, plane: xr.DataArray, title: str, units: str) -> None:
    image = draw_plane(axes, plane, title, **colours_for(plane.values, about_zero=True))
    axes.figure.colorbar(image, ax=axes, label=label(units))


def _grey(plane: xr.DataArray, meaning: str) -> str:
    return f" Grey cells are {meaning}." if plane.isnull().any() else ""
