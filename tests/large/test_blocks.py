"""Cutting large data into blocks, and loading those that stand for it."""

import numpy as np
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st
from support.saving import arrays, assert_same, save_hdf5, wave

from pdesift.core.errors import InputError
from pdesift.reading.files import read
from pdesift.reading.large.lattice import Lattice
from pdesift.reading.to_runs import as_runs


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(st.integers(12, 90), min_size=2, max_size=3), st.integers(2000, 50_000), st.data())
def test_slabs_hold_every_cell_once_however_they_are_shifted(shape, cells, data):
    lattice = Lattice.of(shape, cells)
    lattice = lattice.through([data.draw(st.integers(0, len(e) - 2)) for e in lattice.edges])
    counts = np.zeros(shape, int)
    for slab in lattice.slabs():
        assert len({repr(block[:-1]) for block in slab}) == 1
        for block in slab:
            counts[lattice.cells(block)] += 1
    assert (counts == 1).all()


@pytest.mark.parametrize("name", ["a.nc", "a.h5"])
def test_large_files_are_read_in_blocks(name, tmp_path):
    field, path = wave(400, 600), tmp_path / name
    stored = field[:, ::-1].drop_isel(t=[50, 150]).T
    stored.to_netcdf(path) if name == "a.nc" else save_hdf5(path, arrays(stored))
    field[[50, 150]] = np.nan
    with read(path) as data:
        runs = as_runs(data)
        assert not data["u"].variable._in_memory
        with pytest.raises(InputError, match="at most 200,000"):
            as_runs(data, whole=True)
    assert len(runs) > 1 and sum(run["u"].size for run in runs) <= 80_000
    for run in runs:
        assert_same(run["u"], field.sel(t=run.t, x=run.x, method="nearest"), 1e-9)


def test_blocks_wholly_on_land_are_left_out():
    field = wave(400, 600)
    runs = as_runs(xr.Dataset({"u": field, "land": field.x > 18}))
    assert all(run.x.max() <= 18 for run in runs)


def test_of_many_runs_some_from_all_over_are_loaded():
    field = wave(40, 60)
    runs = as_runs([field + offset for offset in range(100)])
    offsets = [round(float((run["u"] - field).mean())) for run in runs]
    assert len(runs) == 33 and np.diff([0, *sorted(offsets), 99]).max() <= 6
