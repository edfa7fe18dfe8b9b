"""How small and how large the data may be. `docs/files.md` lists these limits."""

from collections.abc import Iterable
from pathlib import Path

import xarray as xr

from pdesift.core.errors import InputError

# Less than this allows no answer at all.
MIN_VALUES = 30
MIN_TIMES = 2
MIN_PLACES = 3
# A shorter axis may as well count fields or experiments, and shows no even grid behind its points.
LONG_AXIS = 12
MAX_SPACE_DIMS = 3
MAX_VARIABLES = 12

# Data of more values than this, over all fields and runs, is read in blocks.
MAX_VALUES = 40_000_000
# So is data that Dask holds, unless it is no larger than a usual chunk.
MAX_CHUNKED_VALUES = 1_000_000
# The blocks that are loaded at any one time hold about this many.
SAMPLED_VALUES = 16_000_000
# The most that is loaded when blocks will not do.
MAX_WHOLE_VALUES = 250_000_000

# Formats that can only be read at once.
MAX_ARCHIVE_BYTES = 2_000_000_000
MAX_TEXT_BYTES = 1_000_000_000
MAX_SPREADSHEET_BYTES = 100_000_000


def most_loaded(variables: Iterable[xr.Variable]) -> int:
    """The number of values past which these are read in blocks."""
    return MAX_CHUNKED_VALUES if any(v.chunks for v in variables) else MAX_VALUES


def check_size(path: Path, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(
            f"{path.name} holds {size / 1e6:,.0f} MB, and the limit for its format is "
            f"{limit / 1e6:,.0f} MB: save it as netCDF or HDF5, which are read in pieces."
        )


def check_whole(values: int) -> None:
    if values > MAX_WHOLE_VALUES:
        raise InputError(
            f"The data has {values:,} values, and at most {MAX_WHOLE_VALUES:,} can be held at "
            "once: choose a part with `select` or `var`, or save it as one netCDF or HDF5 array, "
            "which `discover` reads in pieces."
        )
