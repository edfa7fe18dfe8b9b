"""The weak-form library in memory, and as a dataset that a netCDF file can hold."""

import json
from dataclasses import astuple, dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np
import xarray as xr

from pdesift.core.parsing import parse_term
from pdesift.library.weak_form.axis import Axis
from pdesift.library.weak_form.candidates import Flux, Plan
from pdesift.library.weak_form.patch import Patch


@dataclass
class WeakLibrary:
    plans: list[Plan]
    patches: list[Patch]
    # The integrals of `fluxes(plans)`: the rows of all patches, one after another.
    columns: np.ndarray
    varies_along: str | None
    coordinate: np.ndarray  # all values of that dimension in the data
    # Passed on to the result: `fields`, `dims`, `notes`, `noise_level` and `repaired_share`.
    about: dict[str, Any]

    def to_dataset(self) -> xr.Dataset:
        variables = {
            "columns": (("row", "flux"), self.columns),
            "coordinate": ("along", self.coordinate),
        }
        for index, patch in enumerate(self.patches):
            grid, row = [f"{index}_axis{a}" for a in range(len(patch.dims))], f"{index}_row"
            variables[f"patch{index}_modes"] = (("axis", row), patch.modes)
            for number, name in enumerate(patch.fields):
                variables[f"patch{index}_field{number}"] = (tuple(grid), patch.fields[name])
                variables[f"patch{index}_noise{number}"] = (row, patch.noise[name])
        patches = [
            {"spans": p.spans, "axes": [astuple(axis) for axis in p.axes], "variance": p.variance}
            for p in self.patches
        ]
        layout = {"patches": patches, "varies_along": self.varies_along, "about": self.about}
        attrs = {"layout": json.dumps(layout), "plans": _write_plans(tuple(self.plans))}
        return xr.Dataset(variables, attrs=attrs)

    @staticmethod
    def from_dataset(data: xr.Dataset) -> "WeakLibrary":
        layout = json.loads(data.attrs["layout"])
        about, arrays = layout["about"], {name: v.values for name, v in data.variables.items()}
        patches = []
        for index, entry in enumerate(layout["patches"]):
            fields, noise = (
                {
                    name: arrays[f"patch{index}_{kind}{n}"]
                    for n, name in enumerate(entry["variance"])
                }
                for kind in ("field", "noise")
            )
            axes, modes = [Axis(*axis) for axis in entry["axes"]], arrays[f"patch{index}_modes"]
            patches.append(
                Patch(
                    tuple(about["dims"]),
                    entry["spans"],
                    axes,
                    fields,
                    modes,
                    noise,
                    entry["variance"],
                )
            )
        plans = _read_plans(data.attrs["plans"], tuple(about["fields"]), tuple(about["dims"]))
        return WeakLibrary(
            plans, patches, arrays["columns"], layout["varies_along"], arrays["coordinate"], about
        )


def fluxes(plans: list[Plan]) -> list[Flux]:
    """Every column that the equations need, once."""
    return list(dict.fromkeys(flux for plan in plans for flux in (plan.target, *plan.fluxes)))


@lru_cache(maxsize=32)
def _write_plans(plans: tuple[Plan, ...]) -> str:
    return json.dumps(
        [
            {
                "lhs": str(plan.lhs),
                "measured": plan.measured,
                "fluxes": [[str(flux.inner), flux.outer] for flux in plan.fluxes],
                "forced": plan.forced,
            }
            for plan in plans
        ]
    )


@cache
def _read_plans(text: str, fields: tuple[str, ...], dims: tuple[str, ...]) -> list[Plan]:
    plans = []
    for entry in json.loads(text):
        (lhs,) = parse_term(entry["lhs"], fields, dims).variables
        terms = (
            Flux(parse_term(inner, fields, dims), tuple(outer)) for inner, outer in entry["fluxes"]
        )
        plans.append(Plan(lhs, entry["measured"], tuple(terms), tuple(entry["forced"])))
    return plans
