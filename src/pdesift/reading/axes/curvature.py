"""Mark the axes along which space is curved, and leave out the lines where they are singular."""

import math
import re
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from pdesift.core.errors import InputError
from pdesift.core.geometry import SYMMETRIES
from pdesift.reading import naming
from pdesift.reading.axes.coordinates import Axis, globe_role
from pdesift.reading.notes import listed
from pdesift.reading.options import ReadOptions

KINDS = ("flat", *SYMMETRIES, "globe")
# The mean radius, in metres.
EARTH_RADIUS = 6_371_000.0
# A point within this share of an axis's length from the centre or a pole lies on it.
TOLERANCE = 1e-6
_MARKS = ("geometry", "radius", "radius_units")
_ANGLE = re.compile("theta|phi|angle|azimuth|lat|latitude|lon|longitude|θ|φ")


def with_geometry(space: list[Axis], options: ReadOptions, notes: list[str]) -> list[Axis]:
    """The space axes, with the attributes that `core/runs.py` defines."""
    kind, radius = options.get("geometry"), options.get("radius")
    if kind not in (None, *KINDS):
        raise InputError(f"Unknown `geometry` {kind!r}: choose one of {listed(KINDS)}.")
    if radius is not None:
        if not (isinstance(radius, Real) and 0 < radius < math.inf):
            raise InputError(f"`radius` must be a positive number, not {radius!r}.")
        if kind not in (None, "globe"):
            raise InputError(f"`radius` is that of a globe: leave it out for {kind} space.")
        kind = "globe"
    latitude = next((a for a in space if globe_role(a.name, a.attrs) == "latitude"), None)
    kind = kind or _own_kind(space, latitude, notes)
    if kind == "globe":
        marks = _on_the_globe(space, latitude, radius, notes)
    elif kind in SYMMETRIES:
        radial = _radial_axis(space, kind).name
        marks = {radial: {"geometry": kind}}
        notes.append(f"Took {radial} as the radius, in {kind} symmetry.")
    else:
        # With this mark, data that is read again stays flat.
        marks = {latitude.name: {"geometry": "flat"}} if latitude and kind else {}
    return [
        replace(
            axis,
            attrs={k: v for k, v in axis.attrs.items() if k not in _MARKS}
            | marks.get(axis.name, {}),
        )
        for axis in space
    ]


def regular_points(axis: Axis, notes: list[str]) -> np.ndarray:
    """False at the centre and at the poles, where the Laplacian divides by zero."""
    role, slack = axis.attrs.get("geometry"), TOLERANCE * np.ptp(axis.points)
    if role in SYMMETRIES:
        singular, place = axis.points <= slack, f"the line at {axis.name} = 0"
    else:
        singular, place = (role == "latitude") & (abs(axis.points) >= 90 - slack), "the poles"
    if singular.any():
        notes.append(f"Left out {place}, where the coordinates are singular.")
    return ~singular


def _own_kind(space: list[Axis], latitude: Axis | None, notes: list[str]) -> str | None:
    """The geometry that the attributes state."""
    stated = [str(axis.attrs.get("geometry")) for axis in space]
    if kind := next((kind for kind in KINDS if kind in stated), None):
        return kind
    if latitude is None:
        return None
    if "latitude" in stated or globe_role("", latitude.attrs):
        return "globe"
    notes.append(f'Took {latitude.name} as flat. For degrees on a sphere, say `geometry="globe"`.')
    return None


def _on_the_globe(
    space: list[Axis], latitude: Axis | None, radius: float | None, notes: list[str]
) -> dict[str, dict[str, Any]]:
    if latitude is None:
        raise InputError(
            f"A globe needs a latitude, and the space axes are {listed(a.name for a in space)}: "
            "name one lat, or leave out `geometry` and `radius`."
        )
    longitudes = [axis for axis in space if globe_role(axis.name, axis.attrs) == "longitude"]
    axes = [latitude, *longitudes[:1]]
    units = [str(axis.attrs.get("units", "deg")).lower() for axis in axes]
    in_degrees = all(unit.startswith(("deg", "°")) for unit in units)
    if not in_degrees or abs(latitude.points).max() > 90 * (1 + TOLERANCE):
        raise InputError(
            f"On a globe, {listed(a.name for a in axes)} must be in degrees, and the latitude "
            'within 90 of the equator: convert the coordinates, or say `geometry="flat"`.'
        )
    size: dict[str, Any] = {"radius": EARTH_RADIUS, "radius_units": "m"}
    if radius is None and "radius" in latitude.attrs:
        radius = float(latitude.attrs["radius"])
    if radius in (None, EARTH_RADIUS):
        sphere = "the Earth, with a radius of 6371000 m. `radius` and `geometry` change that"
    else:
        size, sphere = {"radius": float(radius or 0)}, f"a sphere of radius {radius:g}"
    notes.append(f"Took {' and '.join(axis.name for axis in axes)} as degrees on {sphere}.")
    marks = {axis.name: {"geometry": "longitude"} for axis in axes[1:]}
    return marks | {latitude.name: {"geometry": "latitude"} | size}


def _radial_axis(space: list[Axis], kind: str) -> Axis:
    named = [axis for axis in space if naming.words(axis.name)[:1] in (["r"], ["radius"])]
    if len(space) > 1 and len(named) != 1:
        raise InputError(
            f"It is unclear which of {listed(a.name for a in space)} is the radius: name that "
            "axis r."
        )
    if angles := [axis.name for axis in space if _ANGLE.fullmatch(axis.name.lower())]:
        raise InputError(
            f"In {kind} symmetry nothing depends on an angle such as {angles[0]}: `select` one "
            'value of it. For the surface of a sphere, say `geometry="globe"`.'
        )
    radial = (named or space)[0]
    if radial.points.min() < -TOLERANCE * np.ptp(radial.points):
        raise InputError(
            f"A radius cannot be negative, but {radial.name} starts at {radial.points.min():.6g}: "
            f"keep one side of the centre with `select`, as in {radial.name}=0.., or set `origin`."
        )
    return radial
