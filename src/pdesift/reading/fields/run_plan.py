"""Work out the axes and variables of each run in a Dataset, without loading its fields."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.core.runs import SAMPLE
from pdesift.reading import naming
from pdesift.reading.axes.coordinates import Axis, as_floats, tidy_axis
from pdesift.reading.axes.curvature import regular_points, with_geometry
from pdesift.reading.axes.in_datasets import is_index, variables_of
from pdesift.reading.axes.stated import has_coordinate
from pdesift.reading.axes.time_and_space import (
    Variables,
    counts_runs,
    find_time,
    is_temporal,
    step_keys,
)
from pdesift.reading.fields.masks import is_binary
from pdesift.reading.fields.measurement_errors import error_members
from pdesift.reading.fields.roles import (
    Member,
    assign_roles,
    candidates,
    find_masks,
    is_numeric,
    main_variable,
)
from pdesift.reading.fields.scalars import Scalar, scalars_among, stated_scalars
from pdesift.reading.fields.values import picked
from pdesift.reading.limits import LONG_AXIS, MAX_SPACE_DIMS
from pdesift.reading.missing_values import MissingTest, missing_tests
from pdesift.reading.notes import listed, notes_of, spacing_option
from pdesift.reading.options import ReadOptions, variable_names
from pdesift.reading.tables.table import SOURCE_COLUMN, SOURCE_ROW


@dataclass(frozen=True)
class RunPlan:
    """One run before loading. The axes are tidy, with time first.

    For `scattered` samples, each axis has one point per sample.
    """

    axes: list[Axis]
    scattered: bool
    members: dict[str, Member]
    masks: dict[str, xr.Variable]
    # Each test of `missing`, with the variable that it names, if it names one.
    tests: list[tuple[MissingTest, xr.Variable | None]]
    notes: list[str]
    # Every single number that came with the run. Few of them go into it.
    scalars: dict[str, Scalar]

    @property
    def dims(self) -> list[Axis]:
        """The dimensions of the values."""
        return [replace(self.axes[0], name=SAMPLE)] if self.scattered else self.axes

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(len, self.dims))

    def part(self, window: tuple[slice | np.ndarray, ...]) -> "RunPlan":
        parts = window * len(self.axes) if self.scattered else window
        return replace(self, axes=[a.part(p) for a, p in zip(self.axes, parts, strict=True)])

    @property
    def variables(self) -> list[xr.Variable]:
        """All that have to be read."""
        tested = (variable for _, variable in self.tests if variable is not None)
        return [*(m.variable for m in self.members.values()), *self.masks.values(), *tested]

    def with_variables(self, variables: Iterable[xr.Variable]) -> "RunPlan":
        """With others in place of `variables`."""
        new = iter(variables)
        members = {name: Member(next(new), member.role) for name, member in self.members.items()}
        masks = {name: next(new) for name in self.masks}
        tests = [(test, None if own is None else next(new)) for test, own in self.tests]
        return replace(self, members=members, masks=masks, tests=tests)

    def cut_out(self) -> "RunPlan":
        """With the variables cut down to the cells on its axes. They are not read yet."""
        axes = [
            replace(axis, source=np.where(axis.source < 0, -1, np.cumsum(axis.source >= 0) - 1))
            for axis in self.axes
        ]
        return replace(self.with_variables(picked(v, self.dims) for v in self.variables), axes=axes)

    def curved(self, options: ReadOptions) -> "RunPlan":
        """With the geometry that the options or the attributes state."""
        return replace(
            self, axes=[self.axes[0], *with_geometry(self.axes[1:], options, self.notes)]
        )

    def regular(self) -> "RunPlan":
        """Without the points at the centre or at a pole."""
        kept = [regular_points(axis, self.notes) for axis in self.axes]
        if all(own.all() for own in kept):
            return self
        kept = [np.logical_and.reduce(kept)] * len(kept) if self.scattered else kept
        return replace(self, axes=[a.part(own) for a, own in zip(self.axes, kept, strict=True)])


def with_stated_scalars(plans: Sequence[RunPlan], options: ReadOptions) -> list[RunPlan]:
    """The option `scalars` overrules the data's own numbers of the same names."""
    stated, changed = stated_scalars(options, len(plans)), []
    for index, plan in enumerate(plans):
        members = {name: m for name, m in plan.members.items() if name not in stated}
        taken = stated.keys() & {axis.name for axis in plan.axes}
        if taken or not any(member.role == "field" for member in members.values()):
            name = min(taken or stated.keys() & plan.members.keys())
            raise InputError(f"{name} is an axis or the field: give `scalars` another name.")
        scalars = dict(plan.scalars)
        for name, values in stated.items():
            if name in scalars or name in plan.members:
                plan.notes.append(f"Replaced the data's own {name} with the stated value.")
            attrs = scalars[name].attrs if name in scalars else {}
            scalars[name] = Scalar(float(values[index]), attrs)
        changed.append(replace(plan, members=members, scalars=scalars))
    return changed


def axes_of(data: xr.Dataset, main: str) -> list[str]:
    """The dimensions of a grid, or the coordinates that are marked as the axes of samples."""
    if (dims := data.variables[main].dims) != (SAMPLE,):
        return [str(dim) for dim in dims]
    marked = {v.attrs.get("axis_number"): name for name, v in variables_of(data).items()}
    return [marked[number] for number in range(len(marked)) if number in marked]


def plan_runs(data: xr.Dataset, options: ReadOptions) -> list[RunPlan]:
    """Usually one; several if an axis such as `run` or `trial` counts experiments."""
    notes, everything, chosen = notes_of(data), variables_of(data), candidates(data, options)
    main, asked = main_variable(chosen), bool(variable_names(options))
    stored = axes_of(data, main)
    scattered = bool(stored) and chosen[main].dims == (SAMPLE,)
    time = find_time(stored, everything, options.get("time"))
    if not naming.time_rank(time):
        notes.append(f"Took {time} as time.")

    single: dict[str, Any] = {d: 0 for d in stored if data.sizes.get(d) == 1 and d != time}
    if scattered:
        runs = next((str(n) for n in data.coords if naming.is_run(str(n)) and data[n].ndim), None)
        flat = {a for a in stored if a != time and np.all(data[a].values == data[a].values[0])}
    else:
        runs = next(
            (d for d in stored if d != time and d not in single and counts_runs(d, everything)),
            None,
        )
        flat = set(single)
    names = [time, *sorted(set(stored) - {time, runs, *flat})]
    named = {n: _at(v, single) for n, v in chosen.items() if n not in stored}
    for dim in [
        d for d in names[1:] if d.lower() in naming.COMPONENTS and data.sizes[d] < LONG_AXIS
    ]:
        named = _split_components(named, dim, everything.get(dim))
        names.remove(dim)
    _check_axes(data, main, names, options)
    for name in names:
        if (
            is_index(everything[name])
            and not naming.is_surely_space(name)
            and naming.time_rank(name) < 2
        ):
            notes.append(f"{name} only counts, so the coefficients are per step of it.")
    grid = [] if scattered else [tidy_axis(name, everything[name], notes) for name in names]

    plans = []
    dims = [SAMPLE] if scattered else names
    for where in _each_run(data, runs, notes):
        variables = {
            name: _at(v, single | where)
            for name, v in everything.items()
            if name not in (SOURCE_ROW, SOURCE_COLUMN)
        }
        axes = grid or _sample_axes(names, variables, notes)
        if not naming.time_rank(time) > max(map(naming.time_rank, names[1:])):
            axes[0].attrs["axis"] = "T"
        others = {
            name: variable
            for name, variable in variables.items()
            if name not in stored and name != main and not (asked and name in chosen)
        }
        masks = {
            name: variable
            for name, variable in find_masks(others, dims).items()
            if is_binary(_glimpse(variable).values.astype(complex))
        }
        own = {name: _at(v, where) for name, v in named.items() if name not in masks}
        scalars = scalars_among({n: v for n, v in variables.items() if n != runs})
        own = {name: variable for name, variable in own.items() if name not in scalars}
        members = assign_roles(own, names, dims, asked, notes)
        members |= error_members(members, variables, names, options)
        on_axes = {
            n: v for n, v in (variables | own).items() if set(v.dims) <= set(dims) and is_numeric(v)
        }
        tests = [
            (
                test,
                on_axes[naming.choose([test.variable], on_axes, "missing")[0]]
                if test.variable
                else None,
            )
            for test in missing_tests(options)
        ]
        plans.append(RunPlan(axes, scattered, members, masks, tests, notes, scalars))
    return plans


def _each_run(data: xr.Dataset, runs: str | None, notes: list[str]) -> Iterator[dict[str, Any]]:
    """The indexers that pick out each run."""
    if runs is None:
        yield {}
        return
    if runs in data.dims:
        picks: list[dict[str, Any]] = [{runs: index} for index in range(data.sizes[runs])]
    else:
        labels = pd.Series(data[runs].values)
        picks = [{SAMPLE: rows} for rows in labels.groupby(labels).indices.values()]
    if len(picks) > 1:
        notes.append(f"Took the {len(picks)} entries of {runs} as separate runs.")
    yield from picks


def _sample_axes(names: list[str], variables: Variables, notes: list[str]) -> list[Axis]:
    """The coordinates as they were measured, sorted by time and then by place."""
    floats = [as_floats(name, variables[name], notes) for name in names]
    order = np.lexsort([points for points, _ in reversed(floats)])
    order = order[np.logical_and.reduce([np.isfinite(points[order]) for points, _ in floats])]
    return [Axis(n, p[order], order, attrs) for n, (p, attrs) in zip(names, floats, strict=True)]


def _at(variable: xr.Variable, where: dict[str, Any]) -> xr.Variable:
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


def _check_axes(data: xr.Dataset, main: str, axes: list[str], options: ReadOptions) -> None:
    variables = variables_of(data)
    if len(axes) == 1:
        raise InputError(
            f"{main} depends on {axes[0]} alone: a partial differential equation needs a field "
            "with a space axis too."
        )
    if len(axes) > 1 + MAX_SPACE_DIMS:
        raise InputError(
            f"{main} has {len(axes) - 1} space axes ({listed(axes[1:])}), and the limit is "
            f"{MAX_SPACE_DIMS}: select one slice, or name the axis that counts experiments 'run'."
        )
    for dim in axes[1:]:
        own = variables.get(dim)
        if not options.get("time") and (
            naming.is_clock(dim) or (own is not None and is_temporal(own))
        ):
            raise InputError(
                f"Both {axes[0]} and {dim} look like time: pick one value of either with `select`, "
                "or say which is time with `time`."
            )
        if len(axes) == 2 or dim not in data.dims:
            continue
        short = data.sizes[dim] < LONG_AXIS
        beside_space = any(naming.is_space(other) for other in axes[1:] if other != dim)
        if (
            short
            if own is None
            else is_index(own) and not naming.is_space(dim) and (short or beside_space)
        ):
            raise InputError(
                f"Axis {dim} of {main} has {data.sizes[dim]} points and no positions. If it counts "
                "fields or experiments, name it 'component' or 'run', with `dims`. If it is space, "
                "give its `spacing`."
            )
    if bare := [axis for axis in axes if not has_coordinate(data, axis)]:
        keys = step_keys(axes, axes[0], variables)
        raise InputError(
            f"{main} has no coordinates for {listed(bare)}, and the coefficients depend on them: "
            f"give the spacing with {spacing_option(keys.get(axis, 'x') for axis in bare)}, "
            "or the points with `coords`."
        )
