"""Figure 1 of the DLrSR paper: solutions and their time derivatives have low rank."""

from collections.abc import Mapping

import numpy as np
import xarray as xr
from matplotlib.figure import Figure

from pdesift.report.style import WIDTH, new_figure, styled
from workflow.lib.figures.drawing import show_field

# As in the paper, singular values above this count towards the rank.
TOLERANCE = 0.01


@styled()
def low_rank(fields: Mapping[str, xr.DataArray]) -> Figure:
    """A column per titled field of (t, x)."""
    figure = new_figure(3.9, WIDTH * max(len(fields), 1.4) / 3)
    grid = figure.subplots(2, len(fields), squeeze=False, sharex="col")
    for column, (title, field) in zip(grid.T, fields.items(), strict=True):
        rate = field.differentiate("t", edge_order=2)
        for axes, name, values in zip(column, ("U", "U_t"), (field, rate), strict=True):
            figure.colorbar(show_field(axes, values), pad=0.02)
            rank = np.linalg.matrix_rank(values.values, tol=TOLERANCE)
            axes.set_title(f"{title}, ${name}$: rank {rank} of {min(values.shape)}")
        column[0].set_xlabel("")
    return figure
