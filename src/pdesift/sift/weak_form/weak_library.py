"""The weak-form library in memory, and as a dataset that a netCDF file can hold."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise, starmap
from typing import Any

import numpy as np
import xarray as xr

from pdesift.core.algebra import add
from pdesift.core.parsing import parse_term
from pdesift.core.terms import Group, Term
from pdesift.sift.candidates import Plan
from pdesift.sift.fluxes import Candidate, Combination, Flux
from pdesift.sift.weak_form.patch import Patch
from pdesift.sift.weak_form.taper import Taper


@dataclass
class WeakLibrary:
    plans: list[Plan]
    patches: list[Patch]
    # The integrals of `fluxes(plans)`: the rows of all patches, one after another.
    columns: np.ndarray
    # The axes or the field that the coefficients vary with, and the points to report them at.
    varying: dict[str, np.ndarray]
    # Passed on to the result: its names, its notes, the noise and the share that was repaired.
    about: dict[str, Any]
    several_runs: bool
    # False if what is taken for noise may be signal, which does not average out as noise does.
    knows_its_noise: bool
    # Calibration mixes the rows. They then tell neither a term's size nor what a cell's noise does.
    before_mixing: "WeakLibrary | None" = None

    def by_patch(self, rows: np.ndarray) -> list[np.ndarray]:
        ends = list(accumulate(patch.modes.shape[1] for patch in self.patches))
        return [rows[start:stop] for start, stop in pairwise([0, *ends])]

    def with_plans(self, plans: list[Plan]) -> "WeakLibrary":
        """The same rows for other terms. Only the new ones are integrated."""
        known = dict(zip(fluxes(self.plans), self.columns.T, strict=True))
        if new := [flux for flux in fluxes(plans) if flux not in known]:
            with np.errstate(all="ignore"):
                columns = np.concatenate([patch.integrate(new) for patch in self.patches])
            known |= zip(new, columns.T, strict=True)
        return replace(
            self, plans=plans, columns=np.column_stack([known[f] for f in fluxes(plans)])
        )

    def to_dataset(self) -> xr.Dataset:
        variables: dict[str, tuple] = {"columns": (("row", "flux"), self.columns)}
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
            patches.append(
                [patch.spans, axes, patch.variance, patch.colour, patch.has_jumps, patch.scalars]
            )
        varying = {name: points.tolist() for name, points in self.varying.items()}
        plain = ("about", "several_runs", "knows_its_noise")
        layout = {"patches": patches, "varying": varying} | {
            name: getattr(self, name) for name in plain
        }
        attrs = {"layout": json.dumps(layout), "plans": _write_plans(self.plans)}
        return xr.Dataset(variables, attrs=attrs)

    @staticmethod
    def from_dataset(data: xr.Dataset) -> "WeakLibrary":
        layout = json.loads(data.attrs["layout"])
        about, arrays = layout["about"], {name: v.values for name, v in data.variables.items()}
        dims, patches = tuple(about["dims"]), []
        for index, (spans, axes, variance, colour, has_jumps, scalars) in enumerate(
            layout.pop("patches")
        ):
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
                    scalars,
                )
            )
        plans = _read_plans(data.attrs["plans"], about)
        varying = {name: np.array(points) for name, points in layout.pop("varying").items()}
        return WeakLibrary(plans, patches, arrays["columns"], varying, **layout)


def fluxes(plans: Sequence[Plan]) -> list[Flux]:
    """Every column that the equations need, once."""
    candidates = (candidate for plan in plans for candidate in (plan.target, *plan.fluxes))
    return list(dict.fromkeys(flux for candidate in candidates for flux, _ in candidate.parts))


def _write_plans(plans: Sequence[Plan]) -> str:
    def entry(candidate: Candidate) -> list:
        parts = [[str(f.inner), f.outer, f.constants, weight] for f, weight in candidate.parts]
        return [candidate.group.text if isinstance(candidate, Combination) else None, parts]

    return json.dumps(
        [[str(p.lhs), p.measured, list(map(entry, p.fluxes)), p.forced] for p in plans]
    )


def _read_plans(text: str, about: dict[str, Any]) -> list[Plan]:
    def term(text: str) -> Term:
        return parse_term(text, about["fields"], about["dims"], about["scalars"])

    def candidate(text: str | None, entries: list) -> Candidate:
        parts = tuple((Flux(term(i), tuple(o), tuple(c)), weight) for i, o, c, weight in entries)
        if text is None:
            return parts[0][0]
        terms = add((t, w * weight) for flux, weight in parts for t, w in flux.expansion.items())
        return Combination(Group.of(text, terms), parts)

    return [
        Plan(
            min(term(lhs).variables, key=str),
            measured,
            tuple(starmap(candidate, own)),
            tuple(forced),
        )
        for lhs, measured, own, forced in json.loads(text)
    ]
