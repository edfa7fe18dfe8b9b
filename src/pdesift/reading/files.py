"""Read a user's files as Datasets with named dimensions."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

import xarray as xr

from pdesift.core.errors import InputError
from pdesift.core.progress import track
from pdesift.core.storage import PathLike
from pdesift.reading import limits, naming
from pdesift.reading.arranging import with_options
from pdesift.reading.axes.in_datasets import variables_of
from pdesift.reading.axes.stated import stored_steps
from pdesift.reading.axes.time_and_space import Variables, find_time
from pdesift.reading.fields.among_arrays import from_arrays, squeezed
from pdesift.reading.fields.among_tables import from_sheets
from pdesift.reading.fields.field_files import merged_fields, options_for_part, with_field_named
from pdesift.reading.fields.frame_files import is_frame, joined_frames, table_arrays
from pdesift.reading.fields.masks import may_be_mask
from pdesift.reading.fields.roles import SET_ASIDE, candidates, is_error, main_field
from pdesift.reading.fields.run_plan import axes_of
from pdesift.reading.fields.scalars import may_be_scalar, without_scalars
from pdesift.reading.formats import opening
from pdesift.reading.notes import as_attrs, listed, notes_of
from pdesift.reading.options import (
    ReadOptions,
    changes_values,
    check_names,
    field_names,
    variable_names,
)
from pdesift.reading.tables.labels import parse_label
from pdesift.reading.tables.table import SOURCE_COLUMN, SOURCE_ROW, Table
from pdesift.reading.to_runs import as_one_dataset, tidy_runs


def read(path: PathLike | Sequence[PathLike], **options: Unpack[ReadOptions]) -> xr.Dataset:
    """The fields in a file, or in the files of one run; `attrs["notes"]` says what was chosen.

    The options are those of `ReadOptions`. With `missing`, `average`, `errors`, `scalars`,
    `geometry` or `radius` the axes are tidied as for `discover`. Otherwise data past
    `limits.MAX_VALUES` is left on disk.
    """
    data = open_one(path, options)
    if changes_values(options):
        return as_one_dataset(tidy_runs([data], options, True, options.get("scalars")))
    narrowed = _narrowed(data, options)
    narrowed.set_close(data.close)
    return narrowed


def open_one(path: PathLike | Sequence[PathLike], options: ReadOptions) -> xr.Dataset:
    datasets = open_files([path] if isinstance(path, str | os.PathLike) else path, options)
    if len(datasets) != 1:
        raise InputError(f"These files are {len(datasets)} separate runs: give one at a time.")
    return datasets[0]


def open_files(given: Sequence[PathLike], options: ReadOptions) -> list[xr.Dataset]:
    """A Dataset for each run, arranged as `arranged` would.

    Files are separate runs, unless each holds one frame or they hold different fields.
    """
    check_names(options)
    paths = [file for path in given for file in opening.files_in(Path(path))]
    names = field_names(options)
    if names and len(names) not in (1, len(paths)):
        raise InputError(
            f"There are {len(paths)} files: give `fields` a name for each, or one for all."
        )
    groups: dict[str | frozenset[str], list[File]] = {}
    with ExitStack() as stack:
        held = 0
        for index, path in enumerate(track(paths, "Reading")):
            file = File.of(path, stack.enter_context(ExitStack()))
            if len(paths) > 1 and file.keep_if_frame(options):
                limits.check_whole(held := held + sum(v.size for v in file.arrays.values()))
            groups.setdefault(names[index % len(names)] if names else file.names, []).append(file)
        opened = []
        for key, files in groups.items():
            own = (
                options_for_part(options, files[0].names, bool(names))
                if names or len(groups) > 1
                else options
            )
            datasets = list(_datasets(files, own))
            opened.append(
                [with_field_named(data, str(key)) for data in datasets] if names else datasets
            )
    runs = merged_fields(opened, options)
    nameless = not names and not any("u" in key for key in groups)
    if len(runs) > 1 and nameless and all(list(run.data_vars) == ["u"] for run in runs):
        hint = "Took the files as runs. If they hold different fields, name these with `fields`."
        runs[0].attrs |= as_attrs([*notes_of(runs[0]), hint])
    return runs


@dataclass
class File:
    """A file's tables or arrays. Arrays on disk can be read for as long as `stack` is open."""

    path: Path
    form: str
    stack: ExitStack
    tables: dict[str, Table]
    arrays: Variables
    notes: list[str]
    is_frame: bool = False

    @staticmethod
    def of(path: Path, stack: ExitStack) -> "File":
        form = opening.format_of(path)
        notes: list[str] = []
        if opening.holds_tables(form):
            return File(path, form, stack, opening.open_tables(path, form, notes), {}, notes)
        return File(path, form, stack, {}, opening.open_arrays(path, form, stack), notes)

    @property
    def names(self) -> frozenset[str]:
        """What the file calls its arrays, columns or sheets. Coordinates in a header aside."""
        cells = [cell for table in self.tables.values() for cell in table.header]
        labelled = [
            label.field
            if (label := parse_label(cell)) and not label.only_counts
            else naming.split_units(cell)[0]
            for cell in cells
        ]
        sheets = list(self.tables) if len(self.tables) > 1 else []
        return frozenset([*labelled, *sheets] if self.tables else map(naming.leaf, self.arrays))

    def keep_if_frame(self, options: ReadOptions) -> bool:
        """Load a frame and close its file, since there may be more than can be open at once."""
        notes: list[str] = []
        with opening.reading(self.path, self.form):
            arrays = self.arrays
            if len(self.tables) == 1:
                arrays = table_arrays(next(iter(self.tables.values())), options, notes)
            self.is_frame = is_frame(arrays, options)
            if self.is_frame:
                self.arrays = {path: variable.load() for path, variable in arrays.items()}
                self.notes += notes
                self.stack.close()
        return self.is_frame


def _datasets(files: list[File], options: ReadOptions) -> Iterator[xr.Dataset]:
    """Of files that hold the same variables: one of all their frames, or else one of each."""
    if len(files) > 1 and any(file.is_frame for file in files):
        if odd := [file.path.name for file in files if not file.is_frame]:
            raise InputError(f"Unlike the other files, {odd[0]} holds more than one frame.")
        files = sorted(files, key=lambda file: naming.natural_key(str(file.path)))
        first, paths = files[0], [file.path for file in files]
        arrays, options = joined_frames([f.arrays for f in files], paths, options, first.notes)
        files = [File(first.path, first.form, first.stack, {}, arrays, first.notes)]
    for file in files:
        yield dataset_of(file, options)


def dataset_of(file: File, options: ReadOptions) -> xr.Dataset:
    notes = file.notes
    if file.tables:
        data = from_sheets(file.tables, options, notes)
    else:
        with opening.reading(file.path, file.form):
            single = {naming.leaf(p): squeezed(v) for p, v in file.arrays.items() if v.size == 1}
            scalars = {name: v for name, v in single.items() if may_be_scalar(name, v)}
            data = from_arrays(file.arrays, without_scalars(options, scalars), notes)
            taken = {*data.dims, *data.variables}
            data = data.assign_coords({n: v.load() for n, v in scalars.items() if n not in taken})
    data = with_options(data, stored_steps(file.arrays), options, notes)
    summary = _mark_time(data, options)
    if sum(variable.size for variable in data.variables.values()) <= limits.MAX_VALUES:
        with opening.reading(file.path, file.form):
            data.load()
        file.stack.close()
    else:
        data.set_close(file.stack.pop_all().close)
    data.attrs = data.attrs | as_attrs([f"{file.path.name}: {summary}", *notes])
    return data


def _narrowed(data: xr.Dataset, options: ReadOptions) -> xr.Dataset:
    """The variables asked for, and their errors. Masks stay as coordinates, for `as_runs`."""
    aside = [name for name, v in variables_of(data).items() if v.encoding.get(SET_ASIDE)]
    scalars = [name for name in aside if may_be_scalar(name, data.variables[name])]
    unused = [*(name for name in aside if name not in scalars), SOURCE_ROW, SOURCE_COLUMN]
    data = data.drop_vars(unused, errors="ignore").set_coords(scalars)
    if not variable_names(options):
        return data
    chosen = list(candidates(data, options))
    rest = {n: v for n, v in variables_of(data).items() if n in data.data_vars and n not in chosen}
    errors = [n for n, v in rest.items() if is_error(v) and n.removesuffix("_error") in chosen]
    return data.set_coords([n for n, v in rest.items() if may_be_mask(n, v)])[chosen + errors]


def _mark_time(data: xr.Dataset, options: ReadOptions) -> str:
    """Mark the axis that is time, and sum up what was read."""
    main = main_field(data, options)
    axes = axes_of(data, main)
    time = find_time(axes, variables_of(data), options.get("time"))
    if time in data.coords:
        data.variables[time].attrs["axis"] = "T"
    if axes[0] in data.dims:
        where = "on the axes " + ", ".join(f"{a} ({data.sizes[a]} points)" for a in axes)
    else:
        where = f"at {data[main].size} scattered points in {listed(axes)}"
    clock = "" if naming.time_rank(time) > 3 else f"; time is {time}"
    return f"read {listed(_narrowed(data, options).data_vars)} {where}{clock}."
