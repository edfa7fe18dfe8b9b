"""Work out the axes and variables of an xarray object, without loading its fields."""

from collections.abc import Sequence
from dataclasses import dataclass

import xarray as xr

from pdesift.core.errors import InputError
from pdesift.reading import naming
from pdesift.reading.axes.coordinates import Axis, tidy_axis
from pdesift.reading.axes.time_and_space import Variables, find_time, stand_ins, step_keys
from pdesift.reading.fields.masks import is_binary
from pdesift.reading.fields.roles import Member, assign_roles, find_masks, main_variable
from pdesift.reading.limits import MAX_SPACE_DIMS, MIN_POINTS
from pdesift.reading.notes import listed, notes_of, spacing_option

Data = xr.DataArray | xr.Dataset
_COMPONENTS = ("variable", "component", "field", "species")


@dataclass(frozen=True)
class RunPlan:
    """One run before loading. The axes are tidy, with time first."""

    axes: list[Axis]
    members: dict[str, Member]
    masks: dict[str, xr.Variable]
    notes: list[str]

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(len, self.axes))


def plan_runs(data: Data, var: Sequence[str] | None, time: str | None) -> list[RunPlan]:
    """Usually one; several if an axis such as `run` or `trial` counts experiments."""
    if not isinstance(data, Data):
        raise InputError(
            f"The data is a {type(data).__name__}, which does not name its axes: wrap it as "
            "xarray.DataArray(values, coords={'t': t, 'x': x})."
        )
    notes = notes_of(data)
    arrays, coords = _variables(data)
    chosen = {name: arrays[name] for name in naming.choose(var, arrays)} if var else arrays
    main = main_variable(chosen)
    sizes = {str(dim): length for dim, length in chosen[main].sizes.items()}
    if 0 in sizes.values():
        raise InputError(f"{main} is empty: check the step that wrote it.")

    everything = coords | arrays
    renames = stand_ins(list(sizes), everything, time)
    if renames:
        notes += [f"Took {new} as the coordinate of {old}." for old, new in renames.items()]
        everything = {n: renamed(v, renames) for n, v in everything.items() if n not in renames}
        sizes = {renames.get(dim, dim): length for dim, length in sizes.items()}
    time = find_time(list(sizes), everything, time)
    if not naming.time_rank(time):
        notes.append(f"Took {time} as time.")

    single = {dim: 0 for dim, length in sizes.items() if length == 1 and dim != time}
    runs = next((d for d in sizes if d != time and d not in single and naming.is_run(d)), None)
    dims = [time, *sorted(set(sizes) - {time, runs, *single})]
    named = {n: _at(everything[n], single) for n in chosen if n not in sizes and n in everything}
    for dim in [d for d in dims[1:] if d.lower() in _COMPONENTS and sizes[d] < MIN_POINTS]:
        named = _split_components(named, dim, everything.get(dim))
        dims.remove(dim)
    _check_axes(main, dims, sizes, everything)
    axes = [tidy_axis(dim, everything[dim], notes) for dim in dims]
    if not naming.time_rank(time) > max(map(naming.time_rank, dims[1:])):
        axes[0].attrs["axis"] = "T"

    if runs:
        notes.append(f"Took the {sizes[runs]} entries of {runs} as separate runs.")
    plans = []
    for where in [{runs: index} for index in range(sizes[runs])] if runs else [{}]:
        others = {
            name: _at(variable, single | where)
            for name, variable in everything.items()
            if name not in sizes and name != main and not (var and name in chosen)
        }
        masks = {
            name: variable
            for name, variable in find_masks(others, dims).items()
            if is_binary(_glimpse(variable).values.astype(complex))
        }
        own = {name: _at(v, where) for name, v in named.items() if name not in masks}
        plans.append(RunPlan(axes, assign_roles(own, dims, bool(var), notes), masks, notes))
    return plans


def _variables(data: Data) -> tuple[dict[str, xr.Variable], dict[str, xr.Variable]]:
    """The data variables and the coordinates."""
    coords = {str(name): variable for name, variable in data.coords.variables.items()}
    if isinstance(data, xr.Dataset):
        found = {str(name): data.variables[name] for name in data.data_vars}
    else:
        found = {"" if data.name is None else str(data.name): data.variable}
    if len(found) == 1 and (naming.is_anonymous(name := next(iter(found))) or name in coords):
        found = {"u": found[name]}
    return found, coords


def renamed(variable: xr.Variable, renames: dict[str, str]) -> xr.Variable:
    copy = variable.to_base_variable().copy(deep=False)
    copy.dims = tuple(renames.get(str(dim), dim) for dim in variable.dims)
    return copy


def _at(variable: xr.Variable, where: dict[str, int]) -> xr.Variable:
    return variable.isel(where, missing_dims="ignore") if where else variable


def _glimpse(variable: xr.Variable) -> xr.Variable:
    """A part from the middle, small enough to load."""
    half = int(1e6 ** (1 / variable.ndim)) // 2
    return variable[tuple(slice(max(n // 2 - half, 0), n // 2 + half) for n in variable.shape)]


def _split_components(
    variables: Variables, dim: str, labels: xr.Variable | None
) -> dict[str, xr.Variable]:
    """One field for each entry of an axis such as `component`."""
    split = {}
    stacked = [name for name, variable in variables.items() if dim in variable.dims]
    for name, variable in variables.items():
        if name not in stacked:
            split[name] = variable
            continue
        for index in range(variable.sizes[dim]):
            label = labels.values[index] if labels is not None else None
            # A label such as `x` would clash with an axis.
            usable = isinstance(label, str) and len(stacked) == 1 and not naming.is_axis(label)
            split[str(label) if usable else f"{name}{index + 1}"] = variable.isel({dim: index})
    return split


def check_length(name: str, length: int) -> None:
    if length < MIN_POINTS:
        raise InputError(
            f"The data is too small: axis {name} has {length} point{'s' * (length != 1)}, and each "
            f"axis needs at least {MIN_POINTS}. Give a finer or longer record."
        )


def _check_axes(main: str, dims: list[str], sizes: dict[str, int], variables: Variables) -> None:
    check_length(dims[0], sizes[dims[0]])
    if len(dims) == 1:
        raise InputError(
            f"{main} depends on {dims[0]} alone: a partial differential equation needs a field "
            "with a space axis too."
        )
    if len(dims) > 1 + MAX_SPACE_DIMS:
        raise InputError(
            f"{main} has {len(dims) - 1} space axes ({listed(dims[1:])}), and the limit is "
            f"{MAX_SPACE_DIMS}: select one slice, or name the axis that counts experiments 'run'."
        )
    for dim in dims[1:]:
        if sizes[dim] < MIN_POINTS and dim not in variables and len(dims) > 2:
            raise InputError(
                f"Axis {dim} of {main} has {sizes[dim]} points, and a space axis needs at least "
                f"{MIN_POINTS}. If it counts fields or experiments, name it 'component' or 'run', "
                "with `dims`."
            )
        check_length(dim, sizes[dim])
    if bare := [dim for dim in dims if dim not in variables or variables[dim].dims != (dim,)]:
        keys = step_keys(dims, dims[0])
        options = spacing_option(keys.get(dim, "x") for dim in bare)
        raise InputError(
            f"{main} has no coordinates for {listed(bare)}, and the coefficients depend on them: "
            f"give the spacing with {options}."
        )
