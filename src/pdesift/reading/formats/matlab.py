"""MATLAB files. From v7.3 on they are HDF5."""

import re
import warnings
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from scipy.io import matlab

from pdesift.reading import limits
from pdesift.reading.formats.named_arrays import Arrays, flatten


def open_matlab(path: Path, stack: ExitStack) -> Arrays:
    with path.open("rb") as file:
        if matlab.matfile_version(file)[0] < 2:
            limits.check_size(path, path.stat().st_size, limits.MAX_ARCHIVE_BYTES)
            arrays = _load(path)
            # SciPy gives logicals as bytes, unless it is asked for MATLAB's own types; and then
            # it drops imaginary parts.
            if unsure := {re.split("[/{]", p)[0] for p, v in arrays.items() if v.dtype == "u1"}:
                typed = _load(path, mat_dtype=True, variable_names=list(unsure))
                arrays |= {p: v for p, v in typed.items() if v.dtype == bool}
            return arrays
    from pdesift.reading.formats.hdf5 import open_hdf5

    return open_hdf5(path, stack)


def _load(path: Path, **options: Any) -> Arrays:
    with warnings.catch_warnings(action="ignore"):  # about objects, which are skipped anyway
        contents = matlab.loadmat(path, simplify_cells=True, **options)
    return dict(flatten("", {k: v for k, v in contents.items() if k[:2] != "__"}))
