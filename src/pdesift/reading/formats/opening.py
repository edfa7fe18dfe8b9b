"""Open a file with the library for its format, and turn that library's errors into one message."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from pdesift.core.errors import InputError
from pdesift.reading import limits
from pdesift.reading.formats.backends import backend_for, open_with_backend
from pdesift.reading.formats.images import open_image, open_tiff
from pdesift.reading.formats.named_arrays import Arrays
from pdesift.reading.formats.spreadsheets import read_sheets
from pdesift.reading.formats.text import read_text
from pdesift.reading.naming import natural_key
from pdesift.reading.notes import listed
from pdesift.reading.tables.table import Table

_SUFFIXES = {
    "netCDF": (".nc", ".nc4", ".cdf", ".netcdf"),
    "HDF5": (".h5", ".hdf5", ".hdf", ".he5"),
    "MATLAB": (".mat",),
    "NumPy": (".npy", ".npz"),
    "TIFF": (".tif", ".tiff"),
    "image": (".png", ".jpg", ".jpeg", ".bmp", ".pgm"),
    "spreadsheet": (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    "text": (".csv", ".tsv", ".tab", ".txt", ".dat", ".lvm", ".tec"),
}
_TABLE_FORMATS = ("spreadsheet", "text")


def format_of(path: Path) -> str:
    if not path.exists():
        raise InputError(f"{path} does not exist: give the path of a data file.")
    if path.is_file():
        if path.stat().st_size == 0:
            raise InputError(f"{path.name} is empty: copy or export it again.")
        if form := _format_by_suffix(path):
            return form
    elif not path.is_dir():
        raise InputError(f"{path} is not a regular file: give the path of a data file.")
    if backend := backend_for(path):
        return backend
    raise InputError(
        f"The name {path.name} does not end like a known format: use .nc, .h5, .mat, .npz, .npy, "
        ".csv, .tsv, .xlsx, .tif or .png. For Zarr install zarr, and for GRIB cfgrib."
    )


def _format_by_suffix(path: Path) -> str | None:
    return next((name for name, ends in _SUFFIXES.items() if path.suffix.lower() in ends), None)


def files_in(path: Path) -> list[Path]:
    """The data files in a folder, in natural order; any other path alone."""
    if not path.is_dir() or path.suffix.lower() == ".zarr":
        return [path]
    visible = [file for file in path.iterdir() if not file.name.startswith(".")]
    # Asking the back ends imports them all, so that is the last resort.
    for format_by in (_format_by_suffix, backend_for):
        if forms := {file: form for file in visible if (form := format_by(file))}:
            break
    else:
        raise InputError(
            f"The folder {path} holds no data file: name the files themselves. If it is a Zarr "
            "store, end its name in .zarr."
        )
    if len(kinds := sorted(set(forms.values()))) > 1:
        raise InputError(
            f"The folder {path} holds files of several formats ({listed(kinds)}): name the files "
            "themselves."
        )
    return sorted(forms, key=lambda file: natural_key(file.name))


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
    elif form == "NumPy":
        from pdesift.reading.formats.npy import open_numpy as opener
    else:
        opener = {"TIFF": open_tiff, "image": open_image}.get(form, open_with_backend)
    with reading(path, form):
        return opener(path, stack)


def open_tables(path: Path, form: str, notes: list[str]) -> dict[str, Table]:
    limit = limits.MAX_TEXT_BYTES if form == "text" else limits.MAX_SPREADSHEET_BYTES
    limits.check_size(path, path.stat().st_size, limit)
    with reading(path, form):
        if form == "text":
            return {"": read_text(path, notes)}
        return read_sheets(path, notes)
