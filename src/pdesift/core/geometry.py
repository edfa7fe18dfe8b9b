"""The gradient and the divergence: in flat space, with a radial symmetry, or on a sphere.

With the length h_i of a unit step along axis i, and the volume J of a unit cell,

    grad(u)_i = u_i / h_i,    div(v) = sum over i of (v_i / h_i)_i + (log J)_i v_i / h_i.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import xarray as xr

from pdesift.core.algebra import add, apply_function, constant, multiply, power
from pdesift.core.calculus import derivative_along
from pdesift.core.runs import dims
from pdesift.core.terms import Sum, Term, Variable

# The power of the radius in J.
SYMMETRIES = {"cylindrical": 1, "spherical": 2}
DEGREE = math.pi / 180


@dataclass(frozen=True)
class Geometry:
    space: tuple[str, ...]
    # `flat`, one of `SYMMETRIES`, or `globe`.
    kind: str = "flat"
    # The radial axis; or the latitude and, if there is one, the longitude, both in degrees.
    curved: tuple[str, ...] = ()
    radius: float = 1.0

    @staticmethod
    def of(run: xr.Dataset) -> "Geometry":
        space = dims(run)[1:]
        by_role = {run.variables[dim].attrs.get("geometry"): dim for dim in space}
        if "latitude" in by_role:
            curved = tuple(by_role[role] for role in ("latitude", "longitude") if role in by_role)
            return Geometry(space, "globe", curved, float(run.variables[curved[0]].attrs["radius"]))
        kind = next((kind for kind in SYMMETRIES if kind in by_role), "flat")
        return Geometry(space, kind, (by_role[kind],) if kind in by_role else ())

    def to_dict(self) -> dict[str, Any]:
        size = {"radius": self.radius} if self.kind == "globe" else {}
        return {"kind": self.kind, "axes": list(self.curved), **size}

    @staticmethod
    def from_dict(record: dict[str, Any], space: Sequence[str]) -> "Geometry":
        kind, axes = record.get("kind", "flat"), tuple(record.get("axes", ()))
        return Geometry(tuple(space), kind, axes, record.get("radius", 1.0))

    def gradient(self, terms: Sum, axis: str, constants: Sequence[str] = ()) -> Sum:
        """One component. `constants` names the variables that are neither fields nor in space."""
        slope = derivative_along(terms, axis, (*self.space, *constants))
        return multiply(slope, self._per_length(axis))

    def divergence(self, components: Sequence[Sum], constants: Sequence[str] = ()) -> Sum:
        parts: list[tuple[Term, complex]] = []
        for axis, component in zip(self.space, components, strict=True):
            flow = multiply(component, self._per_length(axis))
            parts += derivative_along(flow, axis, (*self.space, *constants)).items()
            parts += multiply(flow, self._widening(axis)).items()
        return add(parts)

    def laplacian(self, terms: Sum, constants: Sequence[str] = ()) -> Sum:
        slopes = [self.gradient(terms, axis, constants) for axis in self.space]
        return self.divergence(slopes, constants)

    def _per_length(self, axis: str) -> Sum:
        if self.kind != "globe" or axis not in self.curved:
            return constant(1)
        along_meridian = constant(1 / (self.radius * DEGREE))
        if axis == self.curved[0]:
            return along_meridian
        return multiply(along_meridian, power(self._of_latitude("cos"), -1))

    def _widening(self, axis: str) -> Sum:
        if axis not in self.curved[:1]:
            return {}
        if self.kind == "globe":
            return multiply(constant(-DEGREE), self._of_latitude("tan"))
        return {Term.from_powers([(Variable(axis), -1)]): SYMMETRIES[self.kind]}

    def _of_latitude(self, function: str) -> Sum:
        return apply_function(function, {Term.of(Variable(self.curved[0])): DEGREE})
