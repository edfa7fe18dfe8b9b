"""Open a file with the library for its format, and turn that library's errors into one message."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from pdesift.core.errors import InputError
from pdesift.reading import limits
from pdesift.reading.formats.named_arrays import Arrays
from pdesift.reading.formats.spreadsheets import read_sheets
from pdesift.reading.formats.text import read_text
from pdesift.reading.tables.table import Table

_SUFFIXES = {
    "netCDF": (".nc", ".nc4", ".cdf", ".netcdf"),
    "HDF5": (".h5", ".hdf5", ".hdf", ".he5"),
    "MATLAB": (".mat",),
    "NumPy": (".npy", ".npz"),
    "spreadsheet": (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    "text": (".csv", ".tsv", ".tab", ".txt", ".dat"),
}
_TABLE_FORMATS = ("spreadsheet", "text")


def format_of(path: Path) -> str:
    if not path.is_file():
        cause = "is not a regular file" if path.exists() else "does not exist"
        raise InputError(f"{path} {cause}: give the path of a data file.")
    if path.stat().st_size == 0:
        raise InputError(f"{path.name} is empty: copy or export it again.")
    for name, suffixes in _SUFFIXES.items():
        if path.suffix.lower() in suffixes:
            return name
    raise InputError(
        f"The name {path.name} does not end like a known format: use .nc, .h5, .mat, .npz, .npy, "
        ".csv, .tsv or .xlsx."
    )


@contextmanager
def reading(path: Path, form: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except PermissionError as error:
        raise InputError(f"{path.name} may not be read: change its permissions.") from error
    # Each library has many exceptions of its own for a damaged file.
    except Exception as error:
        if "pickle" in str(error) or "Python objects" in str(error):
            raise InputError(
                f"{path.name} is damaged, or holds Python objects, which are unsafe to load: save "
                "plain arrays with numpy.savez(path, u=u, t=t, x=x)."
            ) from error
        cause = " ".join(str(error).split())[:200] or type(error).__name__
        raise InputError(
            f"Cannot read {path.name} as a {form} file ({cause}). It may be truncated, damaged or "
            "of another format: copy or export it again."
        ) from error


def holds_tables(form: str) -> bool:
    return form in _TABLE_FORMATS


def open_arrays(path: Path, form: str, stack: ExitStack) -> Arrays:
    """The file's arrays, which can be read for as long as `stack` is open."""
    # Each format's library is imported only for a file of that format.
    if form == "netCDF":
        from pdesift.reading.formats.netcdf import open_netcdf as opener
    elif form == "HDF5":
        from pdesift.reading.formats.hdf5 import open_hdf5 as opener
    elif form == "MATLAB":
        from pdesift.reading.formats.matlab import open_matlab as opener
    else:
        from pdesift.reading.formats.npy import open_numpy as opener
    with reading(path, form):
        return opener(path, stack)


def open_tables(path: Path, form: str, notes: list[str]) -> dict[str, Table]:
    limit = limits.MAX_TEXT_BYTES if form == "text" else limits.MAX_SPREADSHEET_BYTES
    limits.check_size(path, path.stat().st_size, limit)
    with reading(path, form):
        if form == "text":
            return {"": read_text(path, notes)}
        return read_sheets(path, notes)
