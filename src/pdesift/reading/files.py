"""Read a user's file as a Dataset with named dimensions."""

from collections.abc import Mapping, Sequence

import numpy as np
import xarray as xr

from pdesift.core import storage


def read(
    path: storage.PathLike,
    *,
    var: Sequence[str] | None = None,
    dims: Sequence[str] | None = None,
    spacing: Mapping[str, float] | None = None,
    time: str | None = None,
) -> xr.Dataset:
    """The fields in a netCDF or MATLAB file, ready for `as_runs`."""
    if not str(path).endswith(".mat"):
        return storage.read(path)
    from scipy.io import loadmat

    arrays = {k: np.asarray(v) for k, v in loadmat(path, simplify_cells=True).items()}
    if "xs" in arrays:
        arrays["x"], arrays["t"] = arrays.pop("xs")
    coords = {k[0]: v for k, v in arrays.items() if k in ("x", "y", "t", "tt")}
    size = max(v.size for v in arrays.values())
    fields = {k: v for k, v in arrays.items() if (k in var if var else v.size == size)}
    shape = next(iter(fields.values())).shape
    dims = dims or [next(k for k, v in coords.items() if len(v) == n) for n in shape]
    coords |= {d: np.arange(n) * spacing[d] for d, n in zip(dims, shape, strict=True) if spacing}
    return xr.Dataset({k: (dims, v) for k, v in fields.items()}, coords)
