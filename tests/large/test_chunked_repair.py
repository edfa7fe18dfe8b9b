"""`repair` on data that is too large to load."""

import dask
import numpy as np
import pytest
import xarray as xr
from support.fields import with_outliers
from support.long_fields import ripples, watched

import pdesift
from pdesift.cli.main import main
from pdesift.reading import limits

CLEAN = ripples()
DAMAGED = with_outliers(CLEAN, share=0.05)


@pytest.fixture(autouse=True)
def _chunks_of_some_size(small_limits, monkeypatch):
    monkeypatch.setattr(limits, "SAMPLED_VALUES", 320_000)


def assert_repaired(cleaned, mask):
    assert (abs(cleaned - CLEAN) > 0.03).sum() < 10 and (cleaned - CLEAN).std() < 1e-3
    assert mask.where(abs(DAMAGED - CLEAN) > 0.2, True).all() and mask.mean() < 0.06


def test_a_dask_array_stays_lazy_and_has_no_seams():
    reads = []
    cleaned, mask = pdesift.repair(watched(DAMAGED.T, reads))
    assert cleaned.chunks and mask.chunks and cleaned.dims == ("x", "t")
    assert sum(reads) < DAMAGED.size / 4
    assert_repaired(cleaned.compute(), mask.compute())


def test_chunks_that_are_empty_or_constant_pass_through():
    data = DAMAGED.where(DAMAGED.x > 70).where(DAMAGED.x < 130, 0.0)
    cleaned = pdesift.repair(data).cleaned.compute()
    assert cleaned[:, :1300].isnull().all() and (cleaned[:, 2700:] == 0).all()
    assert (cleaned - CLEAN)[:, 1420:2580].std() < 2e-3


def test_the_command_writes_chunk_by_chunk(tmp_path, capsys):
    given = DAMAGED.assign_attrs(units="K").to_dataset().assign(depth=CLEAN.x**2)
    given.to_netcdf(tmp_path / "in.nc")
    assert main(["repair", str(tmp_path / "in.nc"), "-o", str(tmp_path / "out.nc")]) == 0
    written = xr.load_dataset(tmp_path / "out.nc")
    assert_repaired(written.u, written.u_repaired)
    assert written.u.units == "K" and written.depth.equals(given.depth)

    assert main(["repair", str(tmp_path / "in.nc"), "-o", str(tmp_path / "out.csv")]) == 2
    assert "write a .nc file" in capsys.readouterr().err and not (tmp_path / "out.csv").exists()


def test_values_that_are_made_missing_are_marked():
    data = CLEAN.where(abs(CLEAN.x - 100) > 0.2, 1e-3 * np.sin(50 * CLEAN.t))
    cleaned, mask = dask.compute(*pdesift.repair(data))
    assert cleaned.isnull().any() and mask.where(cleaned.isnull(), True).all()
