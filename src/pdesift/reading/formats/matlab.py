"""MATLAB files. From v7.3 on they are HDF5."""

from contextlib import ExitStack
from pathlib import Path

from scipy.io import matlab

from pdesift.reading import limits
from pdesift.reading.formats.named_arrays import Arrays, flatten


def open_matlab(path: Path, stack: ExitStack) -> Arrays:
    with path.open("rb") as file:
        if matlab.matfile_version(file)[0] < 2:
            limits.check_size(path, path.stat().st_size, limits.MAX_ARCHIVE_BYTES)
            contents = matlab.loadmat(file, simplify_cells=True)
            return dict(flatten("", {k: v for k, v in contents.items() if k[:2] != "__"}))
    from pdesift.reading.formats.hdf5 import open_hdf5

    return open_hdf5(path, stack)
