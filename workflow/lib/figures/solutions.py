"""Figures S2 to S8, S12 and S13 of the PDE-FIND supplement: pictures of solutions."""

from collections.abc import Mapping, Sequence

import numpy as np
import xarray as xr
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Rectangle

from pdesift.core.runs import dims, names
from pdesift.report.style import GREY, VERMILION, new_figure, styled
from workflow.lib.figures.drawing import show_field

SNAPSHOTS = 4
# The cylinder's boundary layer would leave no colours for the wake.
VORTICITY_LIMIT = 3.0


@styled()
def solution_figure(run: xr.Dataset, title: str) -> Figure:
    """One field against x and t, or snapshots of each field in the plane."""
    if len(dims(run)) == 2:
        figure = new_figure(3.0, 4.6)
        axes, field = figure.subplots(), run[names(run)[0]]
        figure.colorbar(show_field(axes, field), label=_label(field))
        axes.set_title(title)
        return figure
    fields = names(run, "field")
    figure = new_figure(1.55 * len(fields) + 0.5)
    grid = figure.subplots(len(fields), SNAPSHOTS, squeeze=False, sharex=True, sharey=True)
    frames = np.linspace(0, len(run.t) - 1, SNAPSHOTS).round().astype(int)
    for row, name in zip(grid, fields, strict=True):
        limit = float(abs(run[name][frames]).max())
        for axes, frame in zip(row, frames, strict=True):
            image = show_field(axes, run[name][frame].T, limit)
            axes.set(title=f"${name}$, $t = {run.t.values[frame]:.3g}$", aspect="equal")
            axes.label_outer()
        figure.colorbar(image, ax=row, label=f"${name}$")
    figure.suptitle(title)
    return figure


@styled()
def wake_figure(run: xr.Dataset, window: Mapping[str, Sequence[float]], strouhal: float) -> Figure:
    """The last frame of the vorticity, with the cylinder and the region that methods see."""
    figure = new_figure(3.2)
    axes = figure.subplots()
    image = show_field(axes, run.w[-1].T, VORTICITY_LIMIT)
    axes.add_patch(Circle((0, 0), 0.5, facecolor=GREY, edgecolor="black"))
    (left, right), (bottom, top) = (np.clip(window[d], *run[d].values[[0, -1]]) for d in "xy")
    box = Rectangle((left, bottom), right - left, top - bottom, label="sampled region")
    box.set(fill=False, edgecolor=VERMILION, linewidth=1.5, clip_on=False)
    axes.add_patch(box)
    measured = f": Strouhal number {strouhal:.3f}" if np.isfinite(strouhal) else ""
    axes.set(title=f"Flow past a cylinder{measured}", aspect="equal")
    axes.legend(loc="upper left", bbox_to_anchor=(0, 0.96))
    figure.colorbar(image, label="vorticity $w$", extend="both", shrink=0.9)
    return figure


@styled()
def misidentified_figure(run: xr.Dataset, others: xr.Dataset, title: str) -> Figure:
    """The true solution, which sets the colours, and `others`, each with a `title`."""
    true = run[names(run)[0]]
    fields = {"true": true} | {field.attrs["title"]: field for field in others.values()}
    figure = new_figure(2.6)
    row = figure.subplots(1, len(fields), sharey=True)
    images = []
    for axes, (name, field) in zip(row, fields.items(), strict=True):
        images.append(show_field(axes, field))
        images[-1].set(cmap=images[0].get_cmap(), clim=images[0].get_clim())
        lost = field.t[field.isnull().any("x")]
        remark = f"\n(diverges by $t = {float(lost[0]):.3g}$)" if len(lost) else ""
        axes.set(title=name + remark, facecolor="0.8")
        axes.label_outer()
    figure.colorbar(images[0], ax=row, label=_label(true), extend="both")
    figure.suptitle(title)
    return figure


def _label(field: xr.DataArray) -> str:
    return f"$|{field.name}|$" if np.iscomplexobj(field) else f"${field.name}$"
