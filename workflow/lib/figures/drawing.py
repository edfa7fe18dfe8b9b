"""What the papers' figures add to the package's style: the truth, fields, and saving."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage

from pdesift.core.storage import PathLike, atomic
from pdesift.report.style import DIVERGING, SEQUENTIAL, styled

TRUTH: dict[str, Any] = {"color": "black", "linestyle": (0, (4, 3)), "linewidth": 0.9, "zorder": 5}


def show_field(axes: Axes, field: xr.DataArray, limit: float | None = None) -> AxesImage:
    """A two-dimensional field, its first dimension upwards; complex values by their modulus.

    The colours diverge from zero, up to `limit`, if the field takes both signs.
    """
    values = np.abs(field.values) if np.iscomplexobj(field) else field.values
    up, across = (field[dim].values for dim in field.dims)
    largest = float(np.nanmax(np.abs(values)))
    colours: dict[str, Any] = {"cmap": SEQUENTIAL}
    if limit or np.nanmin(values) < -0.05 * largest:
        colours = {"cmap": DIVERGING, "vmin": -(limit or largest), "vmax": limit or largest}
    extent = (across[0], across[-1], up[0], up[-1])
    axes.set(xlabel=f"${field.dims[1]}$", ylabel=f"${field.dims[0]}$")
    axes.spines[:].set_visible(True)
    return axes.imshow(values, origin="lower", aspect="auto", extent=extent, **colours)


def save(figure: Figure, paths: Iterable[PathLike]) -> None:
    """Write the figure to each path, in the format of its suffix."""
    with styled():
        for path in paths:
            # Without a date, equal figures are equal files.
            metadata = {"CreationDate": None} if Path(path).suffix == ".pdf" else None
            with atomic(path) as draft:
                figure.savefig(draft, metadata=metadata)
