"""The library of the joint fit: only the samples and the candidates, as it fits its own field."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property

import xarray as xr

from pdesift.core.errors import InputError
from pdesift.core.search import Search
from pdesift.sift.candidates import Plan, plan_equations


@dataclass
class JointLibrary:
    runs: list[xr.Dataset]
    search: Search
    thorough: bool

    @cached_property
    def plans(self) -> list[Plan]:
        return plan_equations(self.runs, self.search)

    def to_dataset(self) -> xr.Dataset:
        # Users' names go into attributes: netCDF does not allow every character in its own.
        variables = {}
        for number, run in enumerate(self.runs):
            axes = {dim: f"run{number}_axis{index}" for index, dim in enumerate(run.dims)}
            for index, (name, variable) in enumerate(run.variables.items()):
                place = json.dumps([number, name, variable.dims, name in run.coords])
                variables[f"run{number}_array{index}"] = xr.Variable(
                    [axes[dim] for dim in variable.dims],
                    variable.values,
                    variable.attrs | {"place": place},
                )
        return xr.Dataset(
            variables, attrs={"joint": json.dumps([asdict(self.search), self.thorough])}
        )


def build(runs: Sequence[xr.Dataset], search: Search, *, thorough: bool = True) -> JointLibrary:
    """If `thorough`, a failed search is repeated with all terms on offer from the start.

    If not, the search gives up after a few seconds' work.
    """
    if search.vary:
        raise InputError(
            "Varying coefficients need a full grid with 12 points on every axis: leave out `vary`, "
            "and offer terms such as x*u_xx with `extra`."
        )
    return JointLibrary(list(runs), search, bool(thorough))


def from_dataset(data: xr.Dataset) -> JointLibrary:
    parts: dict[int, tuple[dict, dict]] = {}
    for array in data.data_vars.values():
        attrs = dict(array.attrs)
        number, name, dims, is_coordinate = json.loads(attrs.pop("place"))
        parts.setdefault(number, ({}, {}))[is_coordinate][name] = (dims, array.values, attrs)
    runs = [xr.Dataset(*parts[number]) for number in sorted(parts)]
    search, thorough = json.loads(data.attrs["joint"])
    return JointLibrary(runs, Search(**search), thorough)
