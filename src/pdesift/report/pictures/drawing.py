"""What the report's figures share: labels that stay text, axes with units and dates, and planes."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
import xarray as xr
from matplotlib import dates
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure

from pdesift.core.dates import as_dates, first_date, value_text
from pdesift.report.printable import printable
from pdesift.report.style import DIVERGING, SEQUENTIAL, new_figure, styled

WIDTH = 8.0
ROW_HEIGHT = 2.3
# By format: the dots per inch of what is drawn as pixels, and the metadata, which has no date.
FORMATS: dict[str, dict[str, Any]] = {
    "pdf": {"dpi": 300, "metadata": {"CreationDate": None}},
    "svg": {"dpi": 300, "metadata": {"Date": None}},
    "png": {"dpi": 170},
}
# More cells along an axis than this would be smaller than a pixel.
MOST_CELLS = 512
LONGEST_LABEL = 40
MISSING_COLOUR = "#d9d9d9"


class Picture(NamedTuple):
    name: str
    figure: Figure
    caption: str


@contextmanager
def drawing() -> Iterator[None]:
    """Users' names must not reach TeX, and may hold letters that the font lacks."""
    own: dict[Any, Any] = {
        "text.usetex": False,
        "svg.hashsalt": "pdesift",
        "axes.formatter.limits": (-3, 5),
        "axes.formatter.use_mathtext": True,
    }
    with styled(), mpl.rc_context(own), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def rendered(figure: Figure, format: str) -> bytes:
    buffer = io.BytesIO()
    with drawing():
        figure.savefig(buffer, format=format, **FORMATS[format])
    return buffer.getvalue()


def save(figure: Figure, path: Path) -> None:
    path.write_bytes(rendered(figure, path.suffix.removeprefix(".")))


def panels(count: int, columns: int, height: float, **sharing: Any) -> tuple[Figure, list[Axes]]:
    """A figure with this many axes, in rows of this height."""
    rows, columns = -(-count // columns), min(count, columns)
    figure = new_figure(rows * height, WIDTH)
    grid = list(figure.subplots(rows, columns, squeeze=False, **sharing).flat)
    for index in range(count, len(grid)):
        grid[index].remove()
        grid[index - columns].tick_params(labelbottom=True)
        grid[index - columns].xaxis.offsetText.set_visible(True)
    return figure, grid[:count]


def label(text: object, longest: int = LONGEST_LABEL) -> str:
    """Matplotlib would read the text between two dollar signs as maths."""
    return printable(text)[:longest].replace("$", r"\$")


def with_units(name: object, units: object) -> str:
    return f"{label(name)} ({label(units)})" if units and units != "1" else label(name)


def placed(axis: Axis, coordinate: xr.DataArray, points: Any) -> np.ndarray:
    """Label an axis for a coordinate, and return where its points are drawn: dates as dates."""
    if (first := first_date(coordinate.attrs)) is None:
        axis.set_label_text(with_units(coordinate.name, coordinate.attrs.get("units")))
        return np.asarray(points)
    locator = dates.AutoDateLocator(minticks=3, maxticks=7)
    axis.set_major_locator(locator)
    axis.set_major_formatter(dates.ConciseDateFormatter(locator))
    axis.set_label_text(label(coordinate.name))
    return dates.date2num(as_dates(points, first))


def cut(field: xr.DataArray, frame: int | None = None) -> tuple[dict[Any, Any], str]:
    """The indexers of a plane through the field, and words that say where it lies.

    One space axis is shown whole, against time. Of more, the plane is that of the first two, at
    `frame` (by default the middle one) and halfway along the third.
    """
    time, *space = field.dims
    fixed = {dim: field.sizes[dim] // 2 for dim in ([time, *space[2:]] if len(space) > 1 else [])}
    if fixed and frame is not None:
        fixed[time] = frame
    where = " and ".join(
        f"{dim} = {value_text(field[dim].values[i], field[dim])}" for dim, i in fixed.items()
    )
    thinned = {dim: slice(None, None, -(-n // MOST_CELLS)) for dim, n in field.sizes.items()}
    return thinned | fixed, f" at {where}" if where else ""


def real_parts(name: str, field: xr.DataArray) -> dict[str, Any]:
    """By title, the function that takes each real part. A modulus would hide errors of phase."""
    if np.iscomplexobj(field):
        # A missing cell is NaN in its real part only; the product spreads that to both.
        return {f"Re {name}": np.real, f"Im {name}": lambda values: np.real(-1j * values)}
    return {name: np.real}


def colours_for(values: np.ndarray, about_zero: bool = False) -> dict[str, Any]:
    """A scale that diverges from zero if the values take both signs. It ignores rare extremes."""
    finite = values[np.isfinite(values)]
    low, high = np.quantile(finite, [0.001, 0.999]) if finite.size else (0, 0)
    size = max(abs(low), abs(high)) or 1.0
    if about_zero or min(-low, high) > 0.25 * size or low == high:
        return {"cmap": DIVERGING, "vmin": -size, "vmax": size}
    return {"cmap": SEQUENTIAL, "vmin": low, "vmax": high}


def draw_plane(axes: Axes, plane: xr.DataArray, title: str, **colours: Any) -> Any:
    """Space runs across; time, the second space axis or north upwards. Uneven axes stay uneven."""
    # A plane at one time keeps that time as a scalar coordinate, and has x first.
    plane = plane.T if len(plane.coords) > 2 else plane
    if [plane[dim].attrs.get("geometry") for dim in plane.dims] == ["longitude", "latitude"]:
        plane = plane.T
    up, across = (plane[dim] for dim in plane.dims)
    axes.set(title=title, facecolor=MISSING_COLOUR)
    axes.spines[:].set_visible(True)
    values = np.ma.masked_invalid(plane.values)
    edges = [placed(a, c, _edges(c.values)) for a, c in ((axes.xaxis, across), (axes.yaxis, up))]
    return axes.pcolorfast(*edges, values, **colours)


def _edges(centres: np.ndarray) -> np.ndarray:
    middles = (centres[1:] + centres[:-1]) / 2
    return np.concatenate([[2 * centres[0] - middles[0]], middles, [2 * centres[-1] - middles[-1]]])
