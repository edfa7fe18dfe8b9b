"""Turn a user's xarray objects and DataFrames into tidy runs, as `core/runs.py` defines them."""

import math
from collections.abc import Collection, Sequence
from typing import Unpack

import numpy as np
import pandas as pd
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.core.runs import SAMPLE, is_scattered
from pdesift.reading import limits
from pdesift.reading.arranging import Data, arranged
from pdesift.reading.fields.averaging import averaged
from pdesift.reading.fields.loaded_run import LoadedRun, too_small
from pdesift.reading.fields.run_plan import RunPlan, plan_runs, with_stated_scalars
from pdesift.reading.fields.scalars import chosen_scalars
from pdesift.reading.fields.values import is_flat
from pdesift.reading.large.sampling import LargeData, Tidying, sample
from pdesift.reading.notes import listed
from pdesift.reading.options import ReadOptions, variable_names


def as_runs(
    data: Data | Sequence[Data], *, whole: bool = False, **options: Unpack[ReadOptions]
) -> list[xr.Dataset]:
    """Tidy runs from a DataArray, a Dataset, a DataFrame or a list of them.

    They are all grids or all scattered, and `attrs["notes"]` says what changed. Of data that is too
    large to load, some blocks are chosen, which become several runs. An empty border is cropped,
    interpolated points are dropped, and a grid that is mostly empty becomes scattered samples. With
    `whole`, every cell is kept, and data too large for that is refused. A run may share memory
    with `data`.
    """
    items = list(data) if isinstance(data, list | tuple) else [data]
    return tidy_runs([arranged(item, options) for item in items], options, whole)


def tidy_runs(
    datasets: Sequence[xr.Dataset],
    options: ReadOptions,
    whole: bool = False,
    needed: Collection[str] | None = None,
) -> list[xr.Dataset]:
    """`as_runs` for Datasets that are arranged already.

    `needed` names the scalars to keep. By default they are those that differ between the runs.
    """
    return tidy(datasets, options, whole, needed)[0]


def tidy(
    datasets: Sequence[xr.Dataset],
    options: ReadOptions,
    whole: bool = False,
    needed: Collection[str] | None = None,
) -> tuple[list[xr.Dataset], LargeData | None]:
    """`tidy_runs`, and the way to all blocks if the runs are only some of them."""
    if not datasets:
        raise InputError("The list of runs is empty: give at least one file, array or table.")
    plans = [plan for dataset in datasets for plan in plan_runs(dataset, options)]
    plans = with_stated_scalars(plans, options)
    _check_alike(plans)
    if not whole:
        plans = [plan.curved(options).regular() for plan in plans]
    elif options.get("geometry") is not None or options.get("radius") is not None:
        plans = [plan.curved(options) for plan in plans]
    if options.get("average"):
        plans = [averaged(plan, options) for plan in plans]

    total = len(plans[0].members) * sum(math.prod(plan.shape) for plan in plans)
    if whole:
        limits.check_whole(total)
    if whole or total <= limits.most_loaded(v for plan in plans for v in plan.variables):
        runs, blocks = [LoadedRun.of(plan) for plan in plans], None
    else:
        runs, blocks, chosen = sample(plans, total)
    for number, run in enumerate(runs, start=1):
        if reason := run.lack_of_signal():
            place = f"In run {number}, " if len(runs) > 1 else ""
            raise InputError(f"{place}{reason}: check the export, or choose another with `var`.")
    if needed is None:
        # The blocks of a single run may differ in an input that is level within each.
        found = [run.scalars() for run in runs] if len(plans) > 1 else [plans[0].scalars]
        needed = chosen_scalars(found, options, plans[0].notes)
    runs = [run.with_scalars(needed) for run in runs]
    if (count := sum(run.checked_count() for run in runs)) < limits.MIN_VALUES:
        raise too_small(f"it has {count} samples", limits.MIN_VALUES)
    if not whole:
        runs = [run.cropped(noted=not blocks) for run in runs]
    roles = _settle_roles(runs, asked=bool(variable_names(options)))
    if not whole and not blocks:
        runs = [run.uninterpolated(roles) for run in runs]
    if not whole and not all(run.fills_grid() for run in runs):
        runs = [run.as_samples() for run in runs]
    large = LargeData(blocks, chosen, Tidying(roles, tuple(needed))) if blocks else None
    return [run.to_dataset(roles) for run in runs], large


def as_one_dataset(runs: Sequence[xr.Dataset]) -> xr.Dataset:
    """The runs of one Dataset together again, told apart by the coordinate `run`."""
    if len(runs) == 1:
        return runs[0]
    if not is_scattered(runs[0]):
        return xr.concat(runs, "run", data_vars="all")
    numbers = np.repeat(range(len(runs)), [run.sizes[SAMPLE] for run in runs])
    return xr.concat(runs, SAMPLE, data_vars="all").assign_coords(run=(SAMPLE, numbers))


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


def _settle_roles(runs: Sequence[LoadedRun], asked: bool) -> dict[str, str]:
    """Each variable's role, now that the values are known; useless variables get none."""
    roles = {name: member.role for name, member in runs[0].plan.members.items()}
    if sum(role != "error" for role in roles.values()) == 1:
        return roles
    notes = []
    for name in list(roles):
        arrays = [run.values[name] for run in runs]
        if roles[name] == "error":
            if roles.get(name.removesuffix("_error"), "input") == "input":
                del roles[name]
        elif any(np.isnan(array).all() for array in arrays):
            if asked:
                raise InputError(f"{name} is all NaN or fill values: leave it out of `var`.")
            notes.append(f"Left out {name}, which holds no values.")
            del roles[name]
        elif roles[name] == "rate":
            continue
        elif all(map(is_flat, arrays)) and is_flat(np.array([np.nanmax(a) for a in arrays])):
            notes.append(f"Left out {name}, which is constant.")
            del roles[name]
        elif roles[name] == "input" or _is_given(runs, name):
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


def _is_given(runs: Sequence[LoadedRun], name: str) -> bool:
    """Whether a variable is stored in full, yet depends on space alone or on time alone."""

    def same_down_rows(table: np.ndarray) -> bool:
        # Two rows rule out nearly every true field, without a pass over all of it.
        if np.any(abs(table[0] - table[len(table) // 2]) > 0):
            return False
        return not np.any(abs(table - np.fmax.reduce(table, axis=0)) > 0)

    def depends_only_on(run: LoadedRun, time: bool) -> bool:
        values = run.values[name]
        if not run.plan.scattered:
            table = values.reshape(len(values), -1)
            return same_down_rows(table.T if time else table)
        axes = run.plan.axes[:1] if time else run.plan.axes[1:]
        counts = pd.Series(values).groupby([axis.points for axis in axes]).nunique()
        # Only where times or places recur can the samples show it.
        return bool(counts.max() == 1 and len(counts) <= np.isfinite(values).sum() / 2)

    return any(all(depends_only_on(run, time) for run in runs) for time in (False, True))
