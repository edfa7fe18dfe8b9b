"""What the report's figures share: labels that stay text, planes of a field, and PNG encoding."""

import base64
import io
from typing import Any, NamedTuple

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pdesift.report.printable import printable
from pdesift.report.style import DIVERGING, SEQUENTIAL

WIDTH = 8.0
ROW_HEIGHT = 2.3
DOTS_PER_INCH = 170
# More cells along an axis than this would be smaller than a pixel.
MOST_CELLS = 512
LONGEST_LABEL = 40
MISSING_COLOUR = "#d9d9d9"


class Picture(NamedTuple):
    png: str
    caption: str


def picture(figure: Figure, caption: str) -> Picture:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=DOTS_PER_INCH)
    return Picture(base64.b64encode(buffer.getvalue()).decode("ascii"), caption)


def label(text: object) -> str:
    """Matplotlib would read the text between two dollar signs as maths."""
    return printable(text)[:LONGEST_LABEL].replace("$", r"\$")


def axis_label(coordinate: xr.DataArray) -> str:
    units = coordinate.attrs.get("units")
    return label(f"{coordinate.name} ({units})" if units else coordinate.name)


def cut(field: xr.DataArray, frame: int | None = None) -> tuple[dict[Any, Any], str]:
    """The indexers of a plane through the field, and words that say where it lies.

    One space axis is shown whole, against time. Of more, the plane is that of the first two, at
    `frame` (by default the middle one) and halfway along the third.
    """
    time, *space = field.dims
    fixed = {dim: field.sizes[dim] // 2 for dim in ([time, *space[2:]] if len(space) > 1 else [])}
    if fixed and frame is not None:
        fixed[time] = frame
    where = " and ".join(f"{dim} = {field[dim].values[i]:.4g}" for dim, i in fixed.items())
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
    """Space runs across; time, or the second space axis, upwards. Uneven axes stay uneven."""
    # A plane at one time keeps that time as a scalar coordinate, and has x first.
    plane = plane.T if len(plane.coords) > 2 else plane
    up, across = (plane[dim] for dim in plane.dims)
    axes.set(xlabel=axis_label(across), ylabel=axis_label(up), facecolor=MISSING_COLOUR)
    axes.set_title(title)
    axes.spines[:].set_visible(True)
    values = np.ma.masked_invalid(plane.values)
    return axes.pcolorfast(_edges(across.values), _edges(up.values), values, **colours)


def _edges(centres: np.ndarray) -> np.ndarray:
    middles = (centres[1:] + centres[:-1]) / 2
    return np.concatenate([[2 * centres[0] - middles[0]], middles, [2 * centres[-1] - middles[-1]]])
