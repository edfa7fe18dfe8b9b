"""The weak-form library in memory, and as a dataset that a netCDF file can hold."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import xarray as xr

from pdesift.core.parsing import parse_term
from pdesift.sift.candidates import Flux, Plan
from pdesift.sift.weak_form.patch import Patch
from pdesift.sift.weak_form.taper import Taper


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
    several_runs: bool
    # False if what is taken for noise may be signal, which does not average out as noise does.
    knows_its_noise: bool

    def by_patch(self, rows: np.ndarray) -> list[np.ndarray]:
        ends = list(accumulate(patch.modes.shape[1] for patch in self.patches))
        return [rows[start:stop] for start, stop in pairwise([0, *ends])]

    def to_dataset(self) -> xr.Dataset:
        variables: dict[str, tuple] = {
            "columns": (("row", "flux"), self.columns),
            "coordinate": ("along", self.coordinate),
        }
        patches = []
        for index, patch in enumerate(self.patches):
            grid, row = (
                [f"patch{index}_axis{a}" for a in range(len(patch.dims))],
                f"patch{index}_row",
            )
            variables[f"patch{index}_modes"] = (("axis", row), patch.modes)
            for number, name in enumerate(patch.fields):
                variables[f"patch{index}_field{number}"] = (grid, patch.fields[name])
                levels = np.array([patch.power[name], patch.noise[name]])
                variables[f"patch{index}_levels{number}"] = (("power_and_noise", row), levels)
                if name in patch.profile:
                    variables[f"patch{index}_profile{number}"] = (grid, patch.profile[name])
            axes = [[axis.length, axis.ramp, axis.smoothness] for axis in patch.axes]
            patches.append([patch.spans, axes, patch.variance, patch.colour, patch.has_jumps])
        plain = ("varies_along", "about", "several_runs", "knows_its_noise")
        layout = {"patches": patches} | {name: getattr(self, name) for name in plain}
        attrs = {"layout": json.dumps(layout), "plans": _write_plans(self.plans)}
        return xr.Dataset(variables, attrs=attrs)

    @staticmethod
    def from_dataset(data: xr.Dataset) -> "WeakLibrary":
        layout = json.loads(data.attrs["layout"])
        about, arrays = layout["about"], {name: v.values for name, v in data.variables.items()}
        dims, patches = tuple(about["dims"]), []
        for index, (spans, axes, variance, colour, has_jumps) in enumerate(layout.pop("patches")):
            fields, power, noise, profile = {}, {}, {}, {}
            for number, name in enumerate(variance):
                fields[name] = arrays[f"patch{index}_field{number}"]
                power[name], noise[name] = arrays[f"patch{index}_levels{number}"]
                if (key := f"patch{index}_profile{number}") in arrays:
                    profile[name] = arrays[key]
            axes, modes = [Taper(*axis) for axis in axes], arrays[f"patch{index}_modes"]
            patches.append(
                Patch(
                    dims,
                    spans,
                    axes,
                    fields,
                    modes,
                    power,
                    noise,
                    variance,
                    colour,
                    has_jumps,
                    profile,
                )
            )
        plans = _read_plans(data.attrs["plans"], tuple(about["fields"]), dims)
        columns, coordinate = arrays["columns"], arrays["coordinate"]
        return WeakLibrary(plans, patches, columns, coordinate=coordinate, **layout)


def fluxes(plans: Sequence[Plan]) -> list[Flux]:
    """Every column that the equations need, once."""
    return list(dict.fromkeys(flux for plan in plans for flux in (plan.target, *plan.fluxes)))


def _write_plans(plans: Sequence[Plan]) -> str:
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


def _read_plans(text: str, fields: tuple[str, ...], dims: tuple[str, ...]) -> list[Plan]:
    plans = []
    for entry in json.loads(text):
        (lhs,) = parse_term(entry["lhs"], fields, dims).variables
        terms = (
            Flux(parse_term(inner, fields, dims), tuple(outer)) for inner, outer in entry["fluxes"]
        )
        plans.append(Plan(lhs, entry["measured"], tuple(terms), tuple(entry["forced"])))
    return plans
