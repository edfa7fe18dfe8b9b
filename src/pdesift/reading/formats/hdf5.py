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

from pdesift.reading.formats.cf import unpacked
from pdesift.reading.formats.named_arrays import Arrays, grid_attributes, is_text_time
from pdesift.reading.formats.netcdf import open_netcdf
from pdesift.reading.naming import is_clock, is_surely_space, leaf

# HDF5's own bookkeeping of dimension scales.
_OWN_ATTRS = ("CLASS", "NAME", "DIMENSION_LIST", "DIMENSION_LABELS", "REFERENCE_LIST")
# Links can form a loop.
MAX_DEPTH = 12
_COMPLEX_PARTS = (("real", "imag"), ("re", "im"))


class _LazyArray(BackendArray):
    """A dataset, or one column of its records, in the way that xarray documents for backends."""

    def __init__(self, dataset: h5py.Dataset, column: str | None = None) -> None:
        self.dataset, self.column = dataset, column
        self.source = dataset.fields(column) if column else dataset
        self.shape = dataset.shape
        stored = dataset.dtype[column] if column else dataset.dtype
        self.parts = stored.names
        self.dtype = np.dtype(complex) if self.parts else stored
        if _plain(dataset.attrs.get("MATLAB_class")) == "logical":
            self.dtype = np.dtype(bool)

    def __reduce__(self) -> tuple:
        """Dask's workers open the file for themselves."""
        path = Path(self.dataset.file.filename).resolve()
        return _reopened, (path, self.dataset.name, self.column)

    def __getitem__(self, key: indexing.ExplicitIndexer) -> np.ndarray:
        support = indexing.IndexingSupport.BASIC
        return indexing.explicit_indexing_adapter(key, self.shape, support, self._read)

    def _read(self, key: tuple[Any, ...]) -> np.ndarray:
        values = np.asarray(self.source[key])
        if self.parts:
            return values[self.parts[0]] + 1j * values[self.parts[1]]
        return values.astype(self.dtype, copy=False)


def _reopened(path: Path, name: str, column: str | None) -> _LazyArray:
    return _LazyArray(h5py.File(path, "r")[name], column)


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
        # An axis may have a name of its own and several scales, of which the first counts.
        for axis, dim in zip(_axis_names(node), node.dims, strict=True):
            if len(dim) and axis != leaf(dim[0].name) and dim[0].ndim == 1 and dim[0].size > 1:
                scale = _variable(dim[0])
                scale.dims = (axis,)
                yield f"{name.rpartition('/')[0]}/{axis}".lstrip("/"), scale


def _axis_names(dataset: h5py.Dataset) -> list[str]:
    if dataset.is_scale and dataset.ndim == 1:
        return [leaf(dataset.name)]
    names = []
    for axis, (dim, length) in enumerate(zip(dataset.dims, dataset.shape, strict=True)):
        scale = leaf(dim[0].name) if len(dim) else ""
        plain = is_surely_space(scale) or is_clock(scale)
        name = scale if plain else dim.label or scale
        names.append(
            name if name and name not in names and (length > 1 or plain) else f"dim_{axis}"
        )
    return names


def _variable(dataset: h5py.Dataset, column: str | None = None) -> xr.Variable:
    attrs = {key: _plain(value) for key, value in dataset.attrs.items() if key not in _OWN_ATTRS}
    if "unit" in attrs:
        attrs.setdefault("units", attrs["unit"])
    if dataset.dtype.kind in "iuf" and dataset.fillvalue:  # the default, zero, means nothing
        attrs.setdefault("_FillValue", dataset.fillvalue)
    lazy = indexing.LazilyIndexedArray(_LazyArray(dataset, column))
    variable = unpacked(xr.Variable(_axis_names(dataset), lazy, attrs))
    # MATLAB stores its axes in reverse, and `dims` follows the order that its user sees.
    variable.encoding["reversed"] = "MATLAB_class" in attrs
    return variable


def _plain(value: Any) -> Any:
    return value.decode(errors="replace") if isinstance(value, bytes) else value
