"""Decide which variables are fields, given inputs, measured rates, masks or by-products."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import xarray as xr

from pdesift.core.errors import InputError
from pdesift.core.terms import Variable
from pdesift.reading import naming
from pdesift.reading.axes.time_and_space import Variables, counts_runs
from pdesift.reading.fields.masks import may_be_mask
from pdesift.reading.fields.scalars import without_scalars
from pdesift.reading.limits import MAX_VARIABLES
from pdesift.reading.notes import listed
from pdesift.reading.options import ReadOptions, error_names, variable_names

# In its encoding, this marks a file's variable that does not lie on the axes of the field.
SET_ASIDE = "set aside"
_DERIVED = re.compile(
    r"(?:(?:dd?|d2|D|Δ|delta|lap|laplacian|grad)_?)(.+)|(.+?)(?:_?prime|'+|_rate|_diff)"
)
_SPREAD = re.compile(r"(.+?)_(?:err|errors?|std|stdev|stderr|sd|se|sem|sigma|unc|uncertainty)")


@dataclass(frozen=True)
class Member:
    """A variable that goes into the run."""

    variable: xr.Variable
    role: str


def is_numeric(variable: xr.Variable) -> bool:
    return variable.dtype.kind in "biufc"


def is_by_product(name: str, variable: xr.Variable) -> bool:
    return str(variable.attrs.get("role")) == "diagnostic" or name.endswith("_repaired")


def is_error(variable: xr.Variable) -> bool:
    return str(variable.attrs.get("role")) == "error"


def candidates(data: xr.Dataset, options: ReadOptions) -> dict[str, xr.Variable]:
    """The variables that `var` names, or else all that hold no errors."""
    arrays = {str(name): data.variables[name] for name in data.data_vars}
    arrays = {name: v for name, v in arrays.items() if not v.encoding.get(SET_ASIDE)}
    others = {str(n): v for n, v in data.variables.items() if n not in arrays}
    scalars = [n for n, v in others.items() if all(counts_runs(str(d), {}) for d in v.dims)]
    if var := variable_names(without_scalars(options, scalars)):
        return {name: arrays[name] for name in naming.choose(var, arrays)}
    errors = [naming.leaf(naming.split_units(name)[0]) for name in error_names(options)]
    return {name: v for name, v in arrays.items() if name not in errors and not is_error(v)}


def main_field(data: xr.Dataset, options: ReadOptions) -> str:
    return main_variable(candidates(data, options))


def main_variable(variables: Variables) -> str:
    """The variable whose axes are the run's: the one that has the most, then the largest."""
    numeric = [name for name, variable in variables.items() if is_numeric(variable)]
    if not numeric:
        found = f"only in {listed(variables)}" if variables else "nor any other variable"
        raise InputError(
            f"There are no numbers to read, {found}: give a field with its coordinates."
        )

    def rank(name: str) -> tuple[bool, int, int, bool]:
        variable = variables[name]
        long_axes = sum(length > 1 for length in variable.shape)
        ordinary = variable.dtype != bool
        return not is_by_product(name, variable), long_axes, variable.size, ordinary

    return max(numeric, key=rank)


def assign_roles(
    variables: Variables, axes: Sequence[str], dims: Sequence[str], asked: bool, notes: list[str]
) -> dict[str, Member]:
    """The run's variables by their tidy names; `asked` means by `var`.

    `axes` has time first. On a grid `dims` is the same, and for samples it is their one dimension.
    """
    members: dict[str, Member] = {}
    unused = []
    for name, variable in variables.items():
        fits = is_numeric(variable) and variable.ndim > 0 and set(variable.dims) <= set(dims)
        if asked and not fits:
            raise InputError(
                f"{name} is not an array of numbers on the axes {listed(axes)}: leave it out of "
                "`var`."
            )
        derivative = _as_derivative(name, variables, axes, asked)
        whole = variable.ndim == len(dims)
        if not asked and (not fits or is_by_product(name, variable)):
            unused += [name] * (variable.ndim > 0)
        elif derivative and whole and derivative.derivative in ((axes[0],), (axes[0],) * 2):
            members[str(derivative)] = Member(variable, "rate")
            if str(variable.attrs.get("role")) != "rate":
                notes.append(f"Took {name} as the measured time derivative {derivative}.")
        elif derivative:
            notes.append(f"Left out {name}: derivatives are computed from {derivative.name}.")
        elif not asked and (match := _SPREAD.fullmatch(name)) and match[1] in variables:
            notes.append(f'Left out {name}. If it holds errors, say so with `errors="{name}"`.')
        elif (
            not asked
            and (match := _DERIVED.fullmatch(name))
            and (match[1] or match[2]) in variables
        ):
            field = match[1] or match[2]
            notes.append(
                f"Left out {name}, which seems derived from {field}. If it is its time derivative, "
                f"name it {field}_t; if it is a field, name both in `var`."
            )
        else:
            given = not whole or str(variable.attrs.get("role")) == "input"
            members[name] = Member(variable, "input" if given else "field")
    if unused:
        notes.append(f"Left out {listed(unused)}.")
    if not any(member.role == "field" for member in members.values()):
        raise InputError(f"None of {listed(variables)} is a field: name one with `var`.")
    if len(members) > MAX_VARIABLES:
        raise InputError(
            f"There are {len(members)} variables, and the limit is {MAX_VARIABLES}: choose from "
            f"{listed(members)} with `var`."
        )
    return members


def find_masks(variables: Variables, dims: Sequence[str]) -> dict[str, xr.Variable]:
    """The variables that may say which cells hold data."""
    return {
        name: variable
        for name, variable in variables.items()
        if may_be_mask(name, variable)
        and is_numeric(variable)
        and not is_by_product(name, variable)
        and variable.ndim > 0
        and set(variable.dims) <= set(dims)
    }


def _as_derivative(
    name: str, variables: Variables, dims: Sequence[str], asked: bool
) -> Variable | None:
    """What a name such as `u_t`, `uxx`, `dudt`, `d2u_dt2` or `u_dot` says is a derivative."""
    if len(variables) == 1:
        return None
    aliases = {dim.lower(): dim for dim in dims} | {"t": dims[0]} | {dim: dim for dim in dims}
    axis = "|".join(map(re.escape, sorted(aliases, key=len, reverse=True)))
    for field in sorted(variables, key=len, reverse=True):
        if field == name or naming.is_axis(field) and variables[field].ndim < variables[name].ndim:
            continue
        own = re.escape(field)
        if match := re.fullmatch(rf"{own}(_?)((?:_?(?:{axis}))+)", name):
            along = tuple(aliases[part] for part in re.findall(axis, match[2]))
            # `ux` may be a velocity component, if the user asks for it.
            if match[1] or not asked or dims[0] in along:
                return Variable(field, along)
        elif match := re.fullmatch(rf"d([2-4]?){own}[_/]?d({axis})\1", name):
            return Variable(field, (aliases[match[2]],) * int(match[1] or 1))
        elif match := re.fullmatch(rf"{own}_?(d?)dot", name):
            return Variable(field, (dims[0],) * (1 + len(match[1])))
    return None
