"""One style for every figure: sizes, fonts, and colours that are safe for colour-blind readers."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.rcsetup import cycler

from pdesift.core.storage import PathLike, atomic

# The text width of a two-column page, in inches.
WIDTH = 7.0

# The palette of Okabe and Ito.
BLUE, ORANGE, GREEN, VERMILION = "#0072B2", "#E69F00", "#009E73", "#D55E00"
SKY, PURPLE, GREY = "#56B4E9", "#CC79A7", "#777777"
PALETTE = (BLUE, ORANGE, GREEN, VERMILION, SKY, PURPLE, GREY)
SEQUENTIAL, DIVERGING = "viridis", "RdBu_r"
TRUTH: dict[str, Any] = {"color": "black", "linestyle": (0, (4, 3)), "linewidth": 0.9, "zorder": 5}

_METHODS = {
    "sift": (VERMILION, "o"),
    "dlrsr": (BLUE, "s"),
    "rstr": (GREEN, "^"),
    "rsgtr": (GREEN, "^"),
    "str": (ORANGE, "v"),
    "sgtr": (ORANGE, "v"),
    "median_weak": (PURPLE, "D"),
}

RC: dict[Any, Any] = {
    "font.family": "STIXGeneral",
    "mathtext.fontset": "stix",
    "font.size": 9,
    "axes.titlesize": 9,
    "xtick.labelsize": 8,
    "ytick.labelsize": 8,
    "legend.fontsize": 8,
    "legend.frameon": False,
    "axes.linewidth": 0.6,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=PALETTE),
    "lines.linewidth": 1.3,
    "lines.markersize": 3.5,
    "figure.constrained_layout.use": True,
    "savefig.dpi": 250,
    "pdf.fonttype": 42,
}


@contextmanager
def styled() -> Iterator[None]:
    """Draw inside `with styled():`, or under `@styled()`; users' own settings stay untouched."""
    with mpl.rc_context(RC):
        yield


def new_figure(height: float, width: float = WIDTH) -> Figure:
    """A figure that needs neither pyplot nor a display."""
    return Figure(figsize=(width, height))


def method_colour(method: str) -> str:
    return _METHODS.get(method, (GREY, "x"))[0]


def method_marker(method: str) -> str:
    return _METHODS.get(method, (GREY, "x"))[1]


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
