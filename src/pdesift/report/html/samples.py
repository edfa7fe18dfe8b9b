"""The report's figure of samples that are few or form no grid."""

from collections.abc import Iterator

import numpy as np
import xarray as xr

from pdesift.core.runs import dims, names
from pdesift.numerics.arrays import scattered
from pdesift.report.html.drawing import (
    ROW_HEIGHT,
    WIDTH,
    Picture,
    axis_label,
    colours_for,
    label,
    picture,
)
from pdesift.report.style import BLUE, GREY, VERMILION, new_figure

MOST_DOTS = 5000


def sample_pictures(
    raw: xr.Dataset, cleaned: xr.Dataset, field: xr.Dataset, of_run: str
) -> Iterator[Picture]:
    """`field` is the reconstruction, on a grid."""
    for name in names(field):
        measured = np.flatnonzero(raw[name].notnull())
        shown = measured[scattered(len(measured), MOST_DOTS)]
        values = raw[name].values.flat[shown]
        at = {d: raw[d].broadcast_like(raw[name]).values.flat[shown] for d in dims(raw)}
        inside = {d: ("sample", p.clip(*field[d].values[[0, -1]])) for d, p in at.items()}
        fitted = field[name].interp(inside).values
        marks = cleaned.get(f"{name}_repaired")
        outlying = np.zeros(len(shown), bool) if marks is None else marks.values.flat[shown]

        figure = new_figure(1.3 * ROW_HEIGHT, WIDTH)
        left, right = figure.subplots(1, 2)
        time, *space = dims(raw)
        across, up = space[0], space[1] if len(space) > 1 else time
        size = np.clip(6000 / len(shown), 2, 24)
        dots = left.scatter(at[across], at[up], size, values, **colours_for(values[~outlying]))
        left.set(xlabel=axis_label(raw[across]), ylabel=axis_label(raw[up]))
        left.set_title(f"{label(name)} as read")
        figure.colorbar(dots, ax=left)
        right.axline((fitted.mean(),) * 2, slope=1, color=GREY, linewidth=0.8)
        right.scatter(fitted, values, size, np.where(outlying, VERMILION, BLUE), linewidths=0)
        right.set(xlabel=f"reconstructed {label(name)}", ylabel=f"measured {axis_label(raw[name])}")
        right.set_title("Samples against the fit")
        some = f"{len(shown):,} of the {len(measured):,}" if len(shown) < len(measured) else "The"
        caption = f"{some} samples of {name}{of_run}, where they lie and against the fitted field."
        yield picture(figure, caption + (" Outliers are orange." if outlying.any() else ""))
