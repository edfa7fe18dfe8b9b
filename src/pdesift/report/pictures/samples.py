"""The report's figures of samples that are few or form no grid."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from pdesift.core.runs import dims, names
from pdesift.numerics.arrays import scattered
from pdesift.report.pictures.drawing import (
    MISSING_COLOUR,
    ROW_HEIGHT,
    WIDTH,
    Picture,
    colours_for,
    label,
    placed,
    with_units,
)
from pdesift.report.style import BLUE, GREY, VERMILION, new_figure

MOST_DOTS = 5000


class Dots(NamedTuple):
    """The samples of one field that are drawn."""

    # By axis, time first.
    points: dict[str, np.ndarray]
    measured: np.ndarray
    fitted: np.ndarray
    outlying: np.ndarray
    # Words for which samples these are.
    which: str

    @property
    def size(self) -> float:
        return float(np.clip(6000 / len(self.measured), 2, 24))


def sample_pictures(
    raw: xr.Dataset, cleaned: xr.Dataset, field: xr.Dataset, of_run: str
) -> Iterator[Picture]:
    """`field` is the reconstruction, on a grid."""
    for name in names(field):
        dots = _dots(raw, cleaned, field[name])
        figure = new_figure(1.3 * ROW_HEIGHT, WIDTH)
        left, right = figure.subplots(1, 2)
        _draw_map(left, raw, dots, dots.measured, f"{label(name)} as read", name)
        colours = np.where(dots.outlying, VERMILION, BLUE)
        right.axline((dots.fitted.mean(),) * 2, slope=1, color=GREY, linewidth=0.8)
        right.scatter(dots.fitted, dots.measured, dots.size, colours, linewidths=0)
        quantity = with_units(name, raw[name].attrs.get("units"))
        right.set(xlabel=f"fitted {quantity}", ylabel=f"measured {quantity}")
        right.set_title("Samples against the fit")
        caption = f"{dots.which}{of_run}, where they lie and against the fitted field."
        caption += " Outliers are orange." * bool(dots.outlying.any())
        yield Picture(f"data_{name}", figure, caption)


def misfit_pictures(
    raw: xr.Dataset, cleaned: xr.Dataset, field: xr.Dataset, of_run: str
) -> Iterator[Picture]:
    """In place of the equation's residual, which on a fitted field shows only the spline's mesh."""
    for name in names(field):
        dots = _dots(raw, cleaned, field[name])
        misfits = np.where(dots.outlying, np.nan, dots.measured - dots.fitted)
        figure = new_figure(1.3 * ROW_HEIGHT, WIDTH)
        axes = figure.subplots()
        axes.set_facecolor(MISSING_COLOUR)
        _draw_map(axes, raw, dots, misfits, f"{label(name)}: measured minus fitted", name, True)
        caption = (
            f"{dots.which}{of_run} minus the fitted field, without outliers. Noise alone leaves no "
            "pattern: patches of one sign point to a missing term."
        )
        yield Picture(f"residual_{name}", figure, caption)


def _dots(raw: xr.Dataset, cleaned: xr.Dataset, field: xr.DataArray) -> Dots:
    own = raw[field.name]
    measured = np.flatnonzero(own.notnull())
    shown = measured[scattered(len(measured), MOST_DOTS)]
    at = {d: raw[d].broadcast_like(own).values.flat[shown] for d in dims(raw)}
    inside = {d: ("sample", p.clip(*field[d].values[[0, -1]])) for d, p in at.items()}
    marks = cleaned.get(f"{field.name}_repaired")
    outlying = np.zeros(len(shown), bool) if marks is None else marks.values.flat[shown]
    some = f"{len(shown):,} of the {len(measured):,}" if len(shown) < len(measured) else "The"
    which = f"{some} samples of {field.name}"
    return Dots(at, own.values.flat[shown], field.interp(inside).values, outlying, which)


def _draw_map(
    axes: Axes,
    raw: xr.Dataset,
    dots: Dots,
    values: np.ndarray,
    title: str,
    name: str,
    about_zero: bool = False,
) -> None:
    time, *space = dots.points
    across, up = space[0], space[1] if len(space) > 1 else time
    colours = colours_for(values[~dots.outlying], about_zero)
    x, y = (placed(a, raw[d], dots.points[d]) for a, d in ((axes.xaxis, across), (axes.yaxis, up)))
    drawn = axes.scatter(x, y, dots.size, values, **colours)
    axes.set_title(title + (", at all times" if up != time else ""))
    axes.figure.colorbar(drawn, ax=axes, label=label(raw[name].attrs.get("units", "")))
