"""Read the start of a prediction: a run, or a single frame, which is too short to be one."""

import os
from collections.abc import Collection
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.core.runs import dims, is_scattered
from pdesift.reading import naming
from pdesift.reading.axes.coordinates import as_floats
from pdesift.reading.axes.in_datasets import variables_of
from pdesift.reading.fields.among_variables import as_dataset
from pdesift.reading.fields.averaging import averaged
from pdesift.reading.fields.frame_files import clocks, joined_frames
from pdesift.reading.fields.loaded_run import LoadedRun
from pdesift.reading.fields.run_plan import plan_runs, with_stated_scalars
from pdesift.reading.files import File, dataset_of
from pdesift.reading.options import ReadOptions, check_names
from pdesift.reading.tables.data_frames import from_data_frame


def read_frame(source: Any, options: ReadOptions, scalars: Collection[str]) -> xr.Dataset | None:
    """A tidy run of one time, which is NaN if it is not stated. None if `source` is no frame."""
    check_names(options)
    with ExitStack() as stack:
        if (file := _as_file(source, stack)) is None or not file.keep_if_frame(options):
            return None
    stamps = {path: file.arrays[path] for path in clocks(file.arrays, options)}
    arrays = {path: array for path, array in file.arrays.items() if path not in stamps}
    # The frame twice over is a run, whose axes and fields are found as those of any other.
    options = options | {"time": None, "coords": {**(options.get("coords") or {}), "t": [0, 1]}}
    twice, options = joined_frames([arrays] * 2, [file.path] * 2, options, [])
    data = dataset_of(File(file.path, file.form, stack, {}, twice, []), options)
    run = whole_run(data, options, scalars)
    if is_scattered(run):
        raise InputError("The places of this frame form no grid: interpolate it onto one.")
    time, moment = dims(run)[0], (np.array([np.nan]), dict[str, Any]())
    for path, stamp in list(stamps.items())[:1]:
        first = xr.Variable(time, stamp.values.ravel()[:1], stamp.attrs)
        moment = as_floats(naming.leaf(path), first, [])
    return run.isel({time: [0]}).assign_coords({time: (time, *moment)}).drop_attrs(deep=False)


def whole_run(data: xr.Dataset, options: ReadOptions, scalars: Collection[str]) -> xr.Dataset:
    """The one run in arranged data, with every variable and with these of its scalars.

    Unlike the data of a fit, a start may be constant, and keeps the centre of a radial axis.
    """
    plan, *others = plan_runs(data, options)
    if others:
        raise InputError(f"The start holds {len(others) + 1} runs: `select` one of them.")
    plan = with_stated_scalars([plan], options)[0].curved(options)
    if any(axis.attrs.get("geometry") == "latitude" for axis in plan.axes):
        plan = plan.regular()
    plan = averaged(plan, options) if options.get("average") else plan
    run = LoadedRun.of(plan).with_scalars(scalars)
    return run.to_dataset({name: member.role for name, member in run.plan.members.items()})


def _as_file(source: Any, stack: ExitStack) -> File | None:
    if isinstance(source, list | tuple):
        return _as_file(source[0], stack) if len(source) == 1 else None
    if isinstance(source, str | os.PathLike):
        return None if Path(source).is_dir() else File.of(Path(source), stack)
    if isinstance(source, pd.DataFrame):
        return File(Path("the start"), "text", stack, {"": from_data_frame(source)}, {}, [])
    return File(Path("the start"), "netCDF", stack, {}, variables_of(as_dataset(source)), [])
