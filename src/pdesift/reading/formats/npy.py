"""NumPy's `.npy` and `.npz` files, without ever unpickling."""

import math
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from pdesift.reading import limits
from pdesift.reading.formats.named_arrays import Arrays, flatten


def open_numpy(path: Path, stack: ExitStack) -> Arrays:
    contents = np.load(path, mmap_mode="r", allow_pickle=False)
    if isinstance(contents, np.ndarray):
        contents = np.array(contents) if contents.size <= limits.MAX_VALUES else contents
        return dict(flatten("", contents) if contents.dtype.names else flatten("u", contents))
    with contents:
        unpacked = sum(entry.file_size for entry in contents.zip.infolist())
        limits.check_size(path, unpacked, limits.MAX_ARCHIVE_BYTES)
        arrays, refusal = {}, None
        for name in contents.files:
            try:
                arrays[name] = contents[name]
            except ValueError as error:  # Python objects, often just a dict of parameters
                refusal = error
        if refusal and not any(math.prod(np.shape(array)) > 1 for array in arrays.values()):
            raise refusal
    return dict(flatten("", arrays))
