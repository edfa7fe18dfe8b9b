"""The arrays of an HDF5 file, MATLAB's v7.3 among them, as lazy xarray variables."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import xarray as xr
from xarray.backends import BackendArray
from xarray.core import indexing

from pdesift.reading.formats.named_arrays import Arrays, grid_attributes, is_text_time
from pdesift.reading.formats.netcdf import open_netcdf
from pdesift.reading.naming import leaf

# Links can form a loop.
MAX_DEPTH = 12
_COMPLEX_PARTS = (("real", "imag"), ("re", "im"))


class _LazyArray(BackendArray):
    """A dataset, or one column of its records, in the way that xarray documents for backends."""

    def __init__(self, dataset: h5py.Dataset, column: str | None = None) -> None:
        self.source = dataset.fields(column) if column else dataset
        self.shape = dataset.shape
        stored = dataset.dtype[column] if column else dataset.dtype
        self.parts = stored.names
        self.dtype = np.dtype(complex) if self.parts else stored

    def __getitem__(self, key: indexing.ExplicitIndexer) -> np.ndarray:
        support = indexing.IndexingSupport.BASIC
        return indexing.explicit_indexing_adapter(key, self.shape, support, self._read)

    def _read(self, key: tuple[Any, ...]) -> np.ndarray:
        values = np.asarray(self.source[key])
        return values[self.parts[0]] + 1j * values[self.parts[1]] if self.parts else values


def open_hdf5(path: Path, stack: ExitStack) -> Arrays:
    with h5py.File(path, "r") as file:
        is_netcdf = "_NCProperties" in file.attrs
    if is_netcdf:
        return open_netcdf(path, stack)
    file = stack.enter_context(h5py.File(path, "r"))
    arrays = dict(_arrays_in("", file))
    for attrs in (file.attrs, *(variable.attrs for variable in arrays.values())):
        arrays = grid_attributes(attrs) | arrays
    return arrays


def _arrays_in(name: str, node: Any, depth: int = 0) -> Iterator[tuple[str, xr.Variable]]:
    """Every numeric array at or below `node`, by path."""
    if depth > MAX_DEPTH:
        return
    if isinstance(node, h5py.Group) and "MATLAB_sparse" not in node.attrs:
        for key in node:
            if not key.startswith("#"):  # MATLAB keeps the contents of cells in `#refs#`
                yield from _arrays_in(f"{name}/{key}".lstrip("/"), node.get(key), depth + 1)
    if not isinstance(node, h5py.Dataset) or node.shape is None or "MATLAB_empty" in node.attrs:
        return
    if h5py.check_ref_dtype(node.dtype):
        cells = node[()].ravel()
        for number, cell in enumerate(cells, start=1):
            label = f"{name}{{{number}}}" if len(cells) > 1 else name
            yield from _arrays_in(label, node.file[cell], depth + 1)
    elif node.dtype.names and node.dtype.names not in _COMPLEX_PARTS:
        for column in node.dtype.names:
            if node.dtype[column].kind in "biufc":
                yield f"{name}/{column}", _variable(node, column)
    elif _plain(node.attrs.get("MATLAB_class")) in ("char", "string"):
        return
    elif node.dtype.names or node.dtype.kind in "biufc" or is_text_time(name, node):
        yield name, _variable(node)


def _variable(dataset: h5py.Dataset, column: str | None = None) -> xr.Variable:
    attrs = {key: _plain(value) for key, value in dataset.attrs.items()}
    if "unit" in attrs:
        attrs.setdefault("units", attrs["unit"])
    if dataset.dtype.kind in "iuf" and dataset.fillvalue:  # the default, zero, means nothing
        attrs.setdefault("_FillValue", dataset.fillvalue)
    dims = [
        leaf(dim[0].name) if len(dim) else dim.label or f"dim_{axis}"
        for axis, dim in enumerate(dataset.dims)
    ]
    if dataset.is_scale and dataset.ndim == 1:
        dims = [leaf(dataset.name)]
    variable = xr.Variable(dims, indexing.LazilyIndexedArray(_LazyArray(dataset, column)), attrs)
    # MATLAB stores its axes in reverse, and `dims` follows the order that its user sees.
    variable.encoding["reversed"] = "MATLAB_class" in attrs
    return variable


def _plain(value: Any) -> Any:
    return value.decode(errors="replace") if isinstance(value, bytes) else value
