"""The report's figures of fields: the data with its repairs, the residual and the prediction."""

from collections.abc import Iterator, Sequence

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from pdesift.core.result import Equation
from pdesift.core.runs import names
from pdesift.dynamics.prediction.check import RunCheck
from pdesift.report.html.drawing import (
    ROW_HEIGHT,
    WIDTH,
    Picture,
    colours_for,
    cut,
    draw_plane,
    label,
    picture,
    real_parts,
)
from pdesift.report.style import VERMILION, new_figure


def data_pictures(raw: xr.Dataset, cleaned: xr.Dataset, of_run: str) -> Iterator[Picture]:
    for name in names(raw):
        plane, where = cut(cleaned[name])
        after = cleaned[name].isel(plane).load()
        # A cleaner may have cut off an edge.
        before = raw[name].sel(after.coords, method="nearest").load()
        marks = cleaned.get(f"{name}_repaired")
        if marks is None and np.array_equal(before, after, equal_nan=True):
            caption = f"{name}{of_run}{where}, which the method used as it is."
            yield picture(_single(name, after), caption + _grey(after, "missing"))
            continue
        figure, rows = _panels(name, after, 3)
        for (left, middle, right), (title, part) in rows:
            colours = colours_for(part(after.values))
            draw_plane(left, part(before), f"{label(title)} as read", **colours)
            image = draw_plane(middle, part(after), f"{label(title)} as used", **colours)
            figure.colorbar(image, ax=middle)
            if marks is None:
                _draw_signed(figure, right, part(before - after), "Removed")
            else:
                orange = ListedColormap(["white", VERMILION])
                draw_plane(
                    right, 1.0 * marks.isel(plane), "Repaired cells", cmap=orange, vmin=0, vmax=1
                )
        last = "what cleaning removed" if marks is None else "the repaired cells in orange"
        caption = f"{name}{of_run}{where}: before and after cleaning, and {last}."
        yield picture(figure, caption + _grey(before + after, "missing"))


def residual_pictures(
    equations: Sequence[Equation], check: RunCheck, of_run: str
) -> Iterator[Picture]:
    for equation, residual in zip(equations, check.residual.values(), strict=False):
        plane, where = cut(residual)
        caption = (
            f"{equation.lhs} minus the right-hand side{of_run}{where}, by finite differences on "
            "the smoothed data. A pattern that follows the data's features points to a missing "
            "term or to a coarse grid."
        )
        figure = _single(f"residual of {equation.lhs}", residual.isel(plane), about_zero=True)
        yield picture(figure, caption)


def prediction_pictures(check: RunCheck) -> Iterator[Picture]:
    source, described = ("data", "the cleaned data, smoothed,")
    if check.reconstruction is not None:
        source, described = ("fitted field", "the field that was fitted to the samples,")
    for name, forecast in check.predicted.items():
        time = forecast.dims[0]
        last = int(np.searchsorted(forecast[time].values, check.measures["end"]))
        plane, where = cut(forecast, last)
        data, predicted = check.data[name].isel(plane), forecast.isel(plane)
        figure, rows = _panels(name, predicted, 3)
        for (left, middle, right), (title, part) in rows:
            colours = colours_for(part(data.values))
            draw_plane(left, part(data), f"{label(title)}: {source}", **colours)
            image = draw_plane(middle, part(predicted), f"{label(title)}: prediction", **colours)
            figure.colorbar(image, ax=middle)
            _draw_signed(figure, right, part(predicted - data), f"Prediction minus {source}")
        caption = f"{name}{where}: {described} beside its prediction."
        yield picture(figure, caption + _grey(predicted, "boundary values, or not predicted"))


def _panels(name: str, field: xr.DataArray, columns: int) -> tuple[Figure, list]:
    """A row of axes for each real part of the field."""
    parts = real_parts(name, field)
    figure = new_figure(ROW_HEIGHT * len(parts), WIDTH)
    grid = figure.subplots(len(parts), columns, squeeze=False, sharex=True, sharey=True)
    return figure, list(zip(grid, parts.items(), strict=True))


def _single(name: str, field: xr.DataArray, about_zero: bool = False) -> Figure:
    parts = real_parts(name, field)
    figure = new_figure(1.2 * ROW_HEIGHT, WIDTH)
    row = figure.subplots(1, len(parts), squeeze=False)[0]
    for axes, (title, part) in zip(row, parts.items(), strict=True):
        colours = colours_for(part(field.values), about_zero)
        figure.colorbar(draw_plane(axes, part(field), label(title), **colours))
        axes.set_box_aspect(0.6)
    figure.set_layout_engine("compressed")
    return figure


def _draw_signed(figure: Figure, axes: Axes, plane: xr.DataArray, title: str) -> None:
    image = draw_plane(axes, plane, title, **colours_for(plane.values, about_zero=True))
    figure.colorbar(image, ax=axes)


def _grey(plane: xr.DataArray, meaning: str) -> str:
    return f" Grey cells are {meaning}." if plane.isnull().any() else ""
