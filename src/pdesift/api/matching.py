"""Make sure that other data suits a result's equations, and give it their names and clock."""

import numpy as np
import xarray as xr

from pdesift.core.dates import first_date
from pdesift.core.errors import InputError
from pdesift.core.geometry import Geometry
from pdesift.core.result import Result
from pdesift.core.runs import dims, names, scalars
from pdesift.core.terms import Variable
from pdesift.dynamics.system import needed_variables
from pdesift.reading.options import ReadOptions
from pdesift.report.units import with_units


def needed_scalars(result: Result) -> list[str]:
    variables = needed_variables(result.equations)
    return [name for name in result.scalars if Variable(name) in variables]


def suited(result: Result, geometry: Geometry, reading: ReadOptions) -> ReadOptions:
    """The options for other data. It gets the geometry that is part of the equations' terms."""
    own: ReadOptions = {"geometry": geometry.kind}
    own["radius"] = geometry.radius if geometry.kind == "globe" else None
    for name, value in own.items():
        if reading.get(name) not in (None, value):
            size = f", with the radius {geometry.radius:g}" * (geometry.kind == "globe")
            raise InputError(
                f"The equations hold for the geometry {geometry.kind}{size}: leave `{name}` out, "
                "or fit them again with it."
            )
    if idle := [
        name for name in reading.get("scalars") or () if name not in needed_scalars(result)
    ]:
        raise InputError(f"The equations have no scalar {idle[0]}: leave it out of `scalars`.")
    return reading | own


def matched(result: Result, start_date: str | None, run: xr.Dataset) -> xr.Dataset:
    """`start_date` is the date from which the time of the result's own data counts."""
    time, variables = result.dims[0], needed_variables(result.equations)
    needed = {v.name for v in variables}.difference(result.dims, result.scalars)
    if lacking := [name for name in needed_scalars(result) if name not in scalars(run)]:
        raise InputError(
            f"The equations need the number {lacking[0]}, which this data lacks: state it with "
            f'`scalars={{"{lacking[0]}": VALUE}}`.'
        )
    # Time is time under any name, and `u` is what a field without a name is called.
    renames = {dims(run)[0]: time}
    if len(needed) == 1 and names(run) == ["u"]:
        renames["u"] = min(needed)
    for name in names(run):
        old, new = Variable(name, dims(run)[:1]), Variable(renames.get(name, name), (time,))
        renames |= {str(old): str(new)} if str(old) in run else {}
    own = [renames.get(name, name) for name in names(run)]
    if not needed <= set(own) or list(dims(run)[1:]) != result.dims[1:]:
        raise InputError(
            f"The equations need {', '.join(sorted(needed))} on the axes {', '.join(result.dims)}, "
            f"but the data has {', '.join(names(run))} on {', '.join(dims(run))}: give them the "
            "same names, with `fields` and `dims` if need be."
        )
    run = run.rename({old: new for old, new in renames.items() if old != new})
    _check_units(result, run)
    first = first_date(run[time].attrs)
    if start_date and first and Variable(time) in variables:
        clock = run[time].attrs | {"start_date": start_date}
        later = (first - np.datetime64(start_date)) / np.timedelta64(1, "s")
        run = run.assign_coords({time: (run[time].dims, run[time].values + later, clock)})
    return run


def _check_units(result: Result, run: xr.Dataset) -> None:
    for own, other in zip(result.equations, with_units(result.equations, run), strict=True):
        for term, units in own.units.items():
            # Brackets stand for units that the data does not state.
            if units != other.units[term] and "[" not in units + other.units[term]:
                raise InputError(
                    f"The coefficient of {term} is in {units}, but this data needs it in "
                    f"{other.units[term]}: convert the data to the units that the equation has."
                )
