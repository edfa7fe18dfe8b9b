"""Find the numbers that describe a whole run, such as its viscosity."""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.reading import naming
from pdesift.reading.axes.time_and_space import Variables, is_temporal
from pdesift.reading.formats.cf import FILL_ATTRS, decoded_values
from pdesift.reading.notes import listed
from pdesift.reading.options import ReadOptions, variable_names

# Each scalar multiplies the terms on offer, so more than this many have to be asked for.
MOST_UNASKED = 4
# The steps and sizes of a grid.
_OF_THE_GRID = re.compile("[dnNL]?[txyz]")
_LABEL = re.compile("id|index|idx|no|nr|label|code|case|seed")


class Scalar(NamedTuple):
    value: float
    attrs: dict[str, str]
    # Whether it was stored as a whole number without units, as an index would be.
    may_count: bool = False

    @staticmethod
    def of(value: float, variable: xr.Variable) -> "Scalar":
        attrs = {
            key: variable.attrs[key] for key in ("units", "long_name") if key in variable.attrs
        }
        return Scalar(value, attrs, variable.dtype.kind in "iu" and "units" not in attrs)


def may_be_scalar(name: str, variable: xr.Variable) -> bool:
    """Whether a variable is one real number, and is no time, position or detail of the storage."""
    if variable.ndim or variable.dtype.kind not in "iuf" or not name.isidentifier():
        return False
    technical = name in FILL_ATTRS or _OF_THE_GRID.fullmatch(name)
    return not (technical or naming.is_clock(name) or is_temporal(variable))


def scalars_among(variables: Variables) -> dict[str, Scalar]:
    found = {
        name: Scalar.of(decoded_values(variable).item(), variable)
        for name, variable in variables.items()
        if may_be_scalar(name, variable)
    }
    return {name: scalar for name, scalar in found.items() if math.isfinite(scalar.value)}


def without_scalars(options: ReadOptions, scalars: Collection[str]) -> ReadOptions:
    """The options for choosing among arrays: `var` may name scalars too."""
    arrays = [name for name in variable_names(options) if name not in scalars]
    return options | {"var": arrays} if arrays else options


def stated_scalars(options: ReadOptions, runs: int) -> dict[str, np.ndarray]:
    """The values that the option `scalars` gives each run."""
    stated, values = options.get("scalars") or {}, {}
    if not isinstance(stated, Mapping):
        raise InputError("`scalars` needs a name for each value, such as nu.")
    for name, given in stated.items():
        if not str(name).isidentifier():
            raise InputError(f"`scalars` needs plain names such as nu, not {name!r}.")
        try:
            values[name] = np.broadcast_to(np.asarray(given, float), runs)
        except (TypeError, ValueError):
            values[name] = np.array(np.nan)
        if not np.isfinite(values[name]).all():
            each = f", or one for each of the {runs} runs" if runs > 1 else ""
            raise InputError(f"`scalars` needs one number for {name}{each}.")
    return values


def chosen_scalars(
    by_run: Sequence[Mapping[str, Scalar]], options: ReadOptions, notes: list[str]
) -> list[str]:
    """Those that differ between the runs, and that do more than number them."""
    var, stated = variable_names(options), options.get("scalars") or {}
    chosen, unasked = [], []
    for name in dict.fromkeys(name for own in by_run for name in own):
        scalars = [own[name] for own in by_run if name in own]
        values, asked = np.array([s.value for s in scalars]), name in var or name in stated
        if len(scalars) < len(by_run):
            if asked:
                raise InputError(f"Only some runs have {name}: state it with `scalars`.")
            notes += [f"Left out {name}, which only some runs have."] * bool(np.ptp(values))
        # One number may have been stored in single precision, and in double.
        elif np.ptp(values) <= 1e-6 * abs(values).max():
            if asked:
                raise InputError(
                    f"{name} is the same in every run, so it is part of a coefficient: leave it "
                    "out of `var` and `scalars`, or add a run with another value."
                )
        elif asked:
            chosen.append(name)
        elif not _only_labels(name, values, all(s.may_count for s in scalars)):
            unasked.append(name)
    if unasked and (var or len(unasked) > MOST_UNASKED):
        notes.append(
            f"Left out {listed(unasked)}. To use a number that differs between the runs, name it "
            "in `var` beside the fields."
        )
        unasked = []
    for name in (chosen := [*chosen, *unasked]):
        if len(units := {own[name].attrs.get("units") for own in by_run} - {None}) > 1:
            raise InputError(
                f"{name} is in {listed(sorted(map(str, units)))}: convert the runs to the same "
                "units."
            )
        shown = listed(f"{own[name].value:.6g}" for own in by_run)
        notes.append(f"{name} differs between the runs ({shown}), so sift may use it as a factor.")
    return chosen


def _only_labels(name: str, values: np.ndarray, may_count: bool) -> bool:
    if np.any(values % 1):
        return False
    named = naming.is_run(name) or naming.is_sensor(name) or naming.time_rank(name) == 1
    counts = may_count and values.min() in (0, 1) and np.all(np.diff(np.sort(values)) == 1)
    return bool(named or counts or any(map(_LABEL.fullmatch, naming.words(name))))
