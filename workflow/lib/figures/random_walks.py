"""Figures S9 to S11 of the PDE-FIND supplement: a random walk, and its displacements."""

import matplotlib as mpl
import numpy as np
import xarray as xr
from matplotlib.figure import Figure

from pdesift.core.runs import spacing
from pdesift.density.histograms import count_displacements
from pdesift.report.style import BLUE, SEQUENTIAL, new_figure, styled
from workflow.lib.figures.drawing import TRUTH

SHOWN_POINTS = 20_000
# As in the supplement's Figures S10 and S11.
SHOWN_LAGS, SHOWN_BINS = range(1, 6), 200


def first_histograms(walk: xr.DataArray) -> xr.DataArray:
    step = spacing(walk.t.values)
    return count_displacements(walk.values, step, SHOWN_LAGS, SHOWN_BINS).density().u


@styled()
def trajectory_figure(walk: xr.DataArray) -> Figure:
    figure = new_figure(2.4, 4.6)
    shown = walk[:: max(len(walk) // SHOWN_POINTS, 1)]
    axes = figure.subplots()
    axes.plot(shown.t, shown, color=BLUE, linewidth=0.5)
    axes.set(xlabel="$t$", ylabel="$X(t)$", title=f"Brownian motion, {len(walk) - 1:,} steps")
    return figure


@styled()
def histograms_figure(density: xr.DataArray, drift: float, diffusivity: float) -> Figure:
    """The density at each lag, with the exact solution of its equation."""
    figure = new_figure(2.8, 4.6)
    axes, x = figure.subplots(), density.x.values
    colours = mpl.colormaps[SEQUENTIAL](np.linspace(0, 0.85, len(density)))
    for t, u, colour in zip(density.t.values, density.values, colours, strict=True):
        axes.plot(x, u, color=colour, drawstyle="steps-mid", label=f"$t = {t:.3g}$")
        spread = 4 * diffusivity * t
        exact = np.exp(-((x - drift * t) ** 2) / spread) / np.sqrt(np.pi * spread)
        (line,) = axes.plot(x, exact, **TRUTH)
        line.set_linewidth(0.5)
    line.set_label("exact")
    title = f"Displacements of one walk, with drift {drift:g}"
    axes.set(xlabel="displacement $x$", ylabel="density $u$", title=title)
    axes.legend()
    return figure
