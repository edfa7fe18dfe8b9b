"""Join files that each hold other fields of the same run."""

from itertools import chain

import xarray as xr

from pdesift.core.errors import InputError
from pdesift.reading import naming
from pdesift.reading.fields.masks import may_be_mask
from pdesift.reading.fields.roles import candidates, is_by_product, main_field
from pdesift.reading.fields.run_plan import axes_of
from pdesift.reading.fields.scalars import may_be_scalar
from pdesift.reading.notes import as_attrs, listed, notes_of
from pdesift.reading.options import (
    ReadOptions,
    error_names,
    variable_names,
)
from pdesift.reading.tables.table import SOURCE_COLUMN, SOURCE_ROW


def options_for_part(options: ReadOptions, present: frozenset[str], renamed: bool) -> ReadOptions:
    """The options for files that hold only some of the fields, or hold them under other names."""

    def here(names: list[str]) -> list[str]:
        return [name for name in names if naming.leaf(naming.split_units(name)[0]) in present]

    errors = {name: name for name in here(error_names(options))}
    var = [] if renamed else here(variable_names(options))
    return options | {"var": var, "errors": errors or None}


def _fields(data: xr.Dataset, options: ReadOptions) -> set[str]:
    own = options_for_part(options, frozenset(map(str, data.variables)), False)
    rank = data[main_field(data, own)].ndim
    return {
        name
        for name, variable in candidates(data, own).items()
        if variable.ndim == rank
        and not may_be_mask(name, variable)
        and not is_by_product(name, variable)
    }


def with_field_named(data: xr.Dataset, name: str) -> xr.Dataset:
    old, *others = sorted(_fields(data, {}))
    if others or not name or (name != old and name in data.variables):
        raise InputError(
            f"`fields` cannot give the name {name!r} to a file that holds "
            f"{listed(data.variables)}: it is for files of one field. Choose with `var` instead."
        )
    summary, *notes = notes_of(data)
    renamed = data.rename({old: name})
    renamed.attrs |= as_attrs([summary.replace(f": read {old}", f": read {name}"), *notes])
    renamed.set_close(data.close)
    return renamed


def merged_fields(groups: list[list[xr.Dataset]], options: ReadOptions) -> list[xr.Dataset]:
    """Groups with different fields give the runs together, in order. Others are runs themselves."""
    fields = [_fields(group[0], options) for group in groups] if len(groups) > 1 else []
    if not fields or sum(map(len, fields)) > len(set().union(*fields)):
        return list(chain(*groups))
    runs = []
    try:
        for parts in zip(*groups, strict=True):
            plain = [part.drop_vars([SOURCE_ROW, SOURCE_COLUMN], errors="ignore") for part in parts]
            if len({frozenset(axes_of(p, min(f))) for p, f in zip(plain, fields, strict=True)}) > 1:
                raise ValueError("the axes differ")
            # A number that the files of one run disagree on belongs to a field, not to the run.
            numbers = [(n, v) for part in plain for n, v in part.variables.items() if not v.ndim]
            last = dict(numbers)
            odd = [n for n, v in numbers if may_be_scalar(str(n), v) and not v.equals(last[n])]
            plain = [part.drop_vars(odd, errors="ignore") for part in plain]
            run = xr.merge(plain, join="exact", compat="equals", combine_attrs="override")
            runs.append(run.assign_attrs(as_attrs(chain(*map(notes_of, parts)))))
    except ValueError:
        raise InputError(
            f"The files hold different fields ({listed(chain(*fields))}), but not at the same "
            "points and for the same number of runs: export them alike."
        ) from None
    return runs
