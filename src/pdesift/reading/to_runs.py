"""Turn a user's xarray objects into tidy runs, as `core/runs.py` defines them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.numerics.tiles import Box
from pdesift.reading import limits
from pdesift.reading.axes.coordinates import Axis
from pdesift.reading.fields.large_data import plan_blocks
from pdesift.reading.fields.masks import masked_cells, zeroed_obstacle
from pdesift.reading.fields.run_plan import Data, RunPlan, check_length, plan_runs
from pdesift.reading.fields.values import is_flat, load, tidy_values
from pdesift.reading.notes import as_attrs, listed


@dataclass(eq=False)
class _Loaded:
    plan: RunPlan
    axes: list[Axis]
    values: dict[str, np.ndarray]

    @property
    def fields(self) -> list[str]:
        return [name for name, member in self.plan.members.items() if member.role == "field"]


def as_runs(
    data: Data | Sequence[Data],
    *,
    var: Sequence[str] | None = None,
    time: str | None = None,
    whole: bool = False,
) -> list[xr.Dataset]:
    """Tidy runs from a DataArray, a Dataset or a list of them; `attrs["notes"]` says what changed.

    `var` names the variables to use and `time` the time axis. Data past `limits.MAX_VALUES` is
    sampled in blocks, which become several runs, and an empty border is cropped. With `whole`,
    every cell is kept, and data too large for that is refused. A run may share memory with `data`.
    """
    items = list(data) if isinstance(data, list | tuple) else [data]
    if not items:
        raise InputError("The list of runs is empty: give at least one DataArray or Dataset.")
    plans = [plan for item in items for plan in plan_runs(item, var, time)]  # type: ignore[arg-type]
    _check_alike(plans)

    variables = len(plans[0].members)
    total = variables * sum(math.prod(plan.shape) for plan in plans)
    if whole and total > limits.MAX_WHOLE_VALUES:
        raise InputError(
            f"The data has {total:,} values, and at most {limits.MAX_WHOLE_VALUES:,} can be held "
            "at once: split it in time, or choose fewer variables with `var`."
        )
    if whole or total <= limits.MAX_VALUES:
        runs = [_load(plan, None) for plan in plans]
    else:
        runs = _sample(plans, total)
    for run in runs:
        if reason := _lack_of_signal(run):
            place = f"In run {runs.index(run) + 1}, " if len(runs) > 1 else ""
            raise InputError(f"{place}{reason}: check the export, or choose another with `var`.")
        if not whole:
            _crop(run)
    roles = _settle_roles(runs, asked=bool(var))
    return [_dataset(run, roles) for run in runs]


def _check_alike(plans: Sequence[RunPlan]) -> None:
    def describe(plan: RunPlan) -> str:
        axes = ", ".join(axis.name for axis in plan.axes)
        return f"{', '.join(sorted(plan.members))} on the axes {axes}"

    def units(plan: RunPlan) -> dict[str, str]:
        attrs = {axis.name: axis.attrs for axis in plan.axes}
        attrs |= {name: member.variable.attrs for name, member in plan.members.items()}
        return {name: str(own["units"]) for name, own in attrs.items() if "units" in own}

    for number, plan in enumerate(plans[1:], start=2):
        if describe(plan) != describe(plans[0]):
            raise InputError(
                f"Run 1 holds {describe(plans[0])}, but run {number} holds {describe(plan)}: "
                "give them the same names, or choose the shared variables with `var`."
            )
        first = units(plans[0])
        for name, unit in units(plan).items():
            if first.get(name, unit) != unit:
                raise InputError(
                    f"{name} is in {first[name]} in run 1, but in {unit} in run {number}: convert "
                    "the runs to the same units."
                )


def _sample(plans: Sequence[RunPlan], total: int) -> list[_Loaded]:
    windows = plan_blocks([plan.shape for plan in plans], len(plans[0].members))
    blocks = [_load(s, window) for s, own in zip(plans, windows, strict=True) for window in own]
    # A block may lie wholly on land, or where nothing happens.
    blocks = [block for block in blocks if not _lack_of_signal(block)] or blocks[:1]
    read = sum(math.prod(map(len, block.axes)) * len(block.values) for block in blocks)
    shape = " x ".join(str(len(axis)) for axis in blocks[0].axes)
    for block in blocks:
        block.plan.notes.append(
            f"The data has {total:,} values, more than {limits.MAX_VALUES:,}: read "
            f"{100 * read / total:.2g}% of it, in {len(blocks)} evenly spread blocks of {shape}."
        )
    return blocks


def _load(plan: RunPlan, window: Box | None) -> _Loaded:
    axes, notes = plan.axes, plan.notes
    if window:
        axes = [axis.part(part) for axis, part in zip(axes, window, strict=True)]
    values = {
        name: tidy_values(name, load(name, member.variable, axes), notes)
        for name, member in plan.members.items()
    }
    run = _Loaded(plan, axes, values)

    def blank(holes: np.ndarray | None) -> None:
        for name, member in plan.members.items():
            if holes is not None and member.role != "input":
                values[name] = np.where(holes, np.nan, values[name])

    for name, mask in plan.masks.items():
        blank(masked_cells(name, load(name, mask, axes), [values[f] for f in run.fields], notes))
    blank(zeroed_obstacle([values[field] for field in run.fields], notes))
    return run


def _lack_of_signal(run: _Loaded) -> str | None:
    """Why no field of this run can have an equation, if that is so."""
    if not all(is_flat(run.values[field]) for field in run.fields):
        return None
    blank = all(np.isnan(run.values[field]).all() for field in run.fields)
    cause = "all NaN or fill values" if blank else "constant"
    return f"{listed(run.fields)} {'is' if len(run.fields) == 1 else 'are'} {cause}"


def _crop(run: _Loaded) -> None:
    """Cut off the slices at either end of each axis that hold no value of any field."""
    missing = np.isnan(run.values[run.fields[0]])
    for field in run.fields[1:]:
        missing &= np.isnan(run.values[field])
    if not missing.any():
        return
    for index, axis in enumerate(run.axes):
        others = tuple(other for other in range(missing.ndim) if other != index)
        filled = np.flatnonzero(~missing.all(axis=others))
        check_length(f"{axis.name}, without its missing values,", len(filled))
        part = slice(filled[0], filled[-1] + 1)
        if empty := len(axis) - (part.stop - part.start):
            run.plan.notes.append(
                f"Cropped the empty ends of {axis.name}: {empty} of {len(axis)} points."
            )
            run.axes = [axis.part(part) if other is axis else other for other in run.axes]
            for name, values in run.values.items():
                if values.shape[index] > 1:
                    run.values[name] = values[(slice(None),) * index + (part,)]


def _settle_roles(runs: Sequence[_Loaded], asked: bool) -> dict[str, str]:
    """Each variable's role, now that the values are known; useless variables get none."""
    roles = {name: member.role for name, member in runs[0].plan.members.items()}
    if len(roles) == 1:
        return roles
    notes = []
    for name in list(roles):
        arrays = [run.values[name] for run in runs]
        if any(np.isnan(array).all() for array in arrays):
            if asked:
                raise InputError(f"{name} is all NaN or fill values: leave it out of `var`.")
            notes.append(f"Left out {name}, which holds no values.")
            del roles[name]
        elif roles[name] == "rate":
            continue
        elif all(map(is_flat, arrays)) and is_flat(np.array([np.nanmax(a) for a in arrays])):
            notes.append(f"Left out {name}, which is constant.")
            del roles[name]
        elif roles[name] == "input" or _is_given(arrays):
            if str(runs[0].plan.members[name].variable.attrs.get("role")) != "input":
                notes.append(f"Took {name} as a given input, without an equation of its own.")
            roles[name] = "input"
    if "field" not in roles.values():
        raise InputError(
            f"None of {listed(runs[0].plan.members)} changes in both time and space: check the "
            "export, or choose another variable with `var`."
        )
    for run in runs:
        run.plan.notes.extend(notes)
    return roles


def _is_given(arrays: Sequence[np.ndarray]) -> bool:
    """Whether a variable is stored in full, yet depends on space alone or on time alone."""

    def same_down_rows(table: np.ndarray) -> bool:
        # Two rows rule out nearly every true field, without a pass over all of it.
        if np.any(abs(table[0] - table[len(table) // 2]) > 0):
            return False
        return not np.any(abs(table - np.fmax.reduce(table, axis=0)) > 0)

    tables = [array.reshape(len(array), -1) for array in arrays]
    return all(map(same_down_rows, tables)) or all(same_down_rows(table.T) for table in tables)


def _dataset(run: _Loaded, roles: dict[str, str]) -> xr.Dataset:
    dims = tuple(axis.name for axis in run.axes)
    shape = tuple(map(len, run.axes))
    variables = {}
    for name, role in roles.items():
        stored, values = run.plan.members[name].variable.attrs, run.values[name]
        attrs = {key: stored[key] for key in ("units", "long_name") if key in stored}
        values = values if values.shape == shape else np.broadcast_to(values, shape)
        variables[name] = (dims, np.ascontiguousarray(values), attrs | {"role": role})
    coords = {axis.name: (axis.name, axis.points, axis.attrs) for axis in run.axes}
    return xr.Dataset(variables, coords, as_attrs(run.plan.notes))
