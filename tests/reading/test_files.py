import subprocess
import sys

import h5py
import numpy as np
import pandas as pd
import pytest
import scipy.io
import xarray as xr
from support.saving import (
    FORMATS,
    arrays,
    assert_same,
    cell,
    long_table,
    save_hdf5,
    save_matlab_73,
    tidy,
    wave,
)
from support.shared import shared_file

from pdesift.core.errors import InputError
from pdesift.core.runs import names
from pdesift.reading import limits
from pdesift.reading.files import read
from pdesift.reading.series import read_series
from pdesift.reading.to_runs import as_runs

U = wave()
T, X = U.t.values, U.x.values


def saved(tmp_path, **contents):
    np.savez(tmp_path / "data.npz", **contents)
    return tmp_path / "data.npz"


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_field_back(name, tmp_path):
    options = FORMATS[name](U, tmp_path / name) or {}
    expected = U.assign_coords(x=X - X[0]) if options else U
    assert_same(tidy(tmp_path / name, **options)["u"], expected, 1e-9)


@pytest.mark.parametrize(
    "name", ["plain.h5", "plain.mat", "v73.mat", "named.npz", "long.csv", "wide.csv"]
)
def test_complex_fields_stay_complex(name, tmp_path):
    field = U + 1j * U.values[::-1]
    FORMATS[name](field, tmp_path / name)
    assert_same(tidy(tmp_path / name)["u"], field)


@pytest.mark.parametrize(
    ("name", "fields", "shape"),
    [
        ("allen_cahn", ["usol"], (201, 256)),
        ("burgers", ["usol"], (101, 256)),
        ("burgers_2d", ["u"], (100, 101, 51)),
        ("burgers_source", ["S", "U"], (101, 201)),
        ("fisher", ["U"], (101, 201)),
        ("harmonic_osc", ["usol"], (401, 512)),
        ("kdv", ["usol"], (201, 512)),
        ("kuramoto_sivishinky", ["uu"], (251, 1024)),
        ("nls", ["usol"], (501, 512)),
        ("transport", ["U"], (300, 257)),
    ],
)
def test_public_files_need_no_options(name, fields, shape):
    run = tidy(shared_file(f"{name}.mat"))
    assert sorted(run) == fields
    assert run[fields[0]].sizes == dict(zip("txy", shape, strict=False))
    assert np.iscomplexobj(run[fields[0]]) == (name in ("nls", "harmonic_osc"))


@pytest.mark.parametrize("save", [scipy.io.savemat, save_matlab_73])
def test_a_square_array_needs_dims(save, tmp_path):
    square = wave(16, 16)
    save(tmp_path / "a.mat", arrays(square.T))
    with pytest.raises(InputError, match='`dims="x,t"`'):
        read(tmp_path / "a.mat")
    assert_same(tidy(tmp_path / "a.mat", dims=["x", "t"])["u"], square)


def test_a_meshgrid_settles_a_square_array(tmp_path):
    FORMATS["meshgrid.mat"](wave(16, 16), tmp_path / "a.mat")
    assert_same(tidy(tmp_path / "a.mat")["u"], wave(16, 16))


def test_equal_space_axes_are_guessed_only_if_their_coordinates_agree(tmp_path):
    u = np.random.default_rng(0).random((24, 24, 16))
    run = tidy(saved(tmp_path, u=u, x=X, y=X, t=T))
    np.testing.assert_array_equal(run["u"].transpose("x", "y", "t"), u)
    assert "x before y" in run.attrs["notes"]
    with pytest.raises(InputError, match='`dims="x,y,t"`'):
        read(saved(tmp_path, u=u, x=X, y=2 * X, t=T))


def test_names_of_coordinates(tmp_path):
    def dims(clock=None, **contents):
        return tidy(saved(tmp_path, u=U.values, **contents), time=clock)["u"].dims

    assert dims(tt=T, xx=X, k=2 * X, u0=U.values[0]) == ("t", "x")
    assert dims(time=T, depth=X) == ("time", "depth")
    assert dims(a=T, x=X) == ("a", "x")
    assert dims(a=T, b=X, clock="b") == ("b", "a")
    assert dims(tt=T, x=X, clock="tt") == ("t", "x")


def test_steps_come_from_options_before_the_file(tmp_path):
    path = saved(tmp_path, u=U.values, x=X, dt=0.25)
    assert_same(tidy(path)["u"], U)
    assert tidy(path, spacing={"t": 2.0}).t[1] == 2


def test_step_options_address_axes_of_any_name(tmp_path):
    xr.Dataset({"u": (("frame", "pixel"), U.values)}).to_netcdf(tmp_path / "a.nc")
    run = tidy(tmp_path / "a.nc", spacing={"t": 0.5, "x": 3})
    assert (run.frame[1], run.pixel[1]) == (0.5, 3)


def test_fields_in_cells_and_beside_them(tmp_path):
    contents = {"U": cell(U.values, U.values**2), "xs": cell(X, T), "V": np.cos(3 * X)}
    scipy.io.savemat(tmp_path / "a.mat", contents)
    assert list(tidy(tmp_path / "a.mat")) == ["U1", "U2"]
    run = tidy(tmp_path / "a.mat", var=["U2", "V"])
    assert (names(run, "field"), names(run, "input")) == (["U2"], ["V"])
    assert_same(run["U2"], U**2)


def test_groups_keep_their_own_coordinates(tmp_path):
    contents = {"a/u": U.values, "a/x": X, "b/u": 2 * U.values, "b/x": 2 * X, "t": T}
    save_hdf5(tmp_path / "a.h5", contents)
    with pytest.raises(InputError, match="`var` from a/u, b/u"):
        read(tmp_path / "a.h5")
    assert_same(tidy(tmp_path / "a.h5", var=["b/u"])["u"], (2 * U).assign_coords(x=2 * X))


def test_hdf5_dimension_scales_units_and_fill_values(tmp_path):
    square = wave(16, 16)
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file["u"] = np.where(square > 1, -7.0, square).T
        file["u"].attrs.update(units=np.bytes_("K"), _FillValue=-7.0)
        for axis, name in enumerate("xt"):
            file[name] = square[name].values
            file[name].make_scale()
            file["u"].dims[axis].attach_scale(file[name])
    run = tidy(tmp_path / "a.h5")
    assert_same(run["u"], square.where(square <= 1))
    assert run["u"].units == "K"


def test_a_cf_file_with_bounds_a_mask_and_another_calendar(tmp_path):
    days = ("time", T, {"units": "days since 0001-01-01", "calendar": "360_day"})
    data = U.rename(t="time").assign_coords(time=days).expand_dims(level=[5.0]).to_dataset()
    data["time_bnds"] = ("time", "nv"), np.c_[T, T + 1]
    data["land"] = "x", (abs(X) < 0.2).astype("i1")
    data["crs"] = 0
    data.to_netcdf(tmp_path / "a.nc")
    for var in (None, ["u"]):
        run = tidy(tmp_path / "a.nc", var=var)
        assert list(run) == ["u"] and run.time.units == "s"
        assert_same(run["u"], U.where(abs(U.x) > 0.2).assign_coords(t=86400 * T))


def test_dims_does_not_overrule_named_axes(tmp_path):
    U.rename(t="time").to_netcdf(tmp_path / "a.nc")
    assert_same(tidy(tmp_path / "a.nc", dims=["x", "t"])["u"], U)
    xr.DataArray(U.values.T).to_netcdf(tmp_path / "b.nc")
    run = tidy(tmp_path / "b.nc", dims=["x", "t"], spacing={"x": 1, "t": 1})
    np.testing.assert_array_equal(run["u"], U)


def test_a_long_table_as_one_matrix(tmp_path):
    path = saved(tmp_path, table=long_table(U).values)
    assert_same(tidy(path, dims=["t", "x"])["u"], U)


def test_fill_values_and_coordinates_in_unusual_places(tmp_path):
    expected = U.where(U < 2)
    assert_same(tidy(saved(tmp_path, **arrays(expected.fillna(-5)), nodata=-5))["u"], expected)
    packing = {"u": {"dtype": "i2", "scale_factor": 1e-3, "_FillValue": -32768}}
    bounded = expected.fillna(9).assign_attrs(valid_range=np.int16([-4000, 4000]))
    bounded.to_netcdf(tmp_path / "a.nc", encoding=packing)
    assert_same(tidy(tmp_path / "a.nc")["u"], expected, 1e-3)
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file["u"] = expected.fillna(9).values
        file["u"].attrs.update(t=T, x=X, valid_max=4.0)
    assert_same(tidy(tmp_path / "a.h5")["u"], expected)


def test_a_stack_of_components(tmp_path):
    path = saved(tmp_path, u=np.stack([U, U**2], axis=-1), t=T, x=X)
    with pytest.raises(InputError, match="'component' or 'run'"):
        tidy(path)
    assert_same(tidy(path, dims=["t", "x", "component"])["u2"], U**2)


def test_a_stack_of_runs(tmp_path):
    path = saved(tmp_path, u=np.stack([U, 2 * U, 3 * U]), t=T, x=X)
    runs = as_runs(read(path, dims=["run", "t", "x"]))
    assert len(runs) == 3
    assert_same(runs[2]["u"], 3 * U)


@pytest.mark.parametrize(
    "name",
    [
        "plain.nc",
        "classic.nc",
        "plain.h5",
        "plain.mat",
        "v73.mat",
        "named.npz",
        "bare.npy",
        "long.xlsx",
    ],
)
def test_truncated_files_are_refused(name, tmp_path):
    path = tmp_path / name
    options = FORMATS[name](U, path) or {}
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(InputError, match="truncated"):
        tidy(path, **options)


@pytest.mark.parametrize(
    ("contents", "options", "message"),
    [
        ({"u": U.values}, {}, '`dims="x,t"`.*"x": STEP'),
        ({"u": U.values}, {"dims": ["t", "x"], "spacing": {"t": 1}}, 'with `spacing={"x": STEP}`'),
        ({"u": U.values}, {"dims": ["t", "x"], "spacing": {"t": 0, "x": 1}}, "positive"),
        (arrays(U), {"spacing": {"y": 1}}, 'no axis for `spacing={"y"'),
        (arrays(U), {"dims": ["x", "t"]}, "order of the shape"),
        (arrays(U), {"dims": ["x", "y", "t"]}, "has 2 axes"),
        (arrays(U), {"dims": ["x", "x"]}, "different name"),
        (arrays(U), {"var": ["w"]}, "no variable 'w'.*`var` from u"),
        (arrays(U), {"time": "age"}, "no axis 'age'"),
        (arrays(U) | {"v": np.eye(5)}, {"var": ["u", "v"]}, "does not fit"),
        ({"u": U.values, "a": T, "b": X}, {}, "`time`"),
        ({"u": U.values, "t": T, "x": X // 1}, {}, "duplicated"),
        ({"u": X}, {}, "a time axis and a space axis"),
        ({"u": np.zeros((0, 4))}, {}, "empty"),
        ({"u": {"values": U.values}}, {}, "Python objects"),
        ({}, {}, "no numbers"),
    ],
)
def test_bad_arrays_and_options_are_refused(contents, options, message, tmp_path):
    with pytest.raises(InputError, match=message):
        tidy(saved(tmp_path, **contents), **options)


def test_bad_paths_are_refused(tmp_path, monkeypatch):
    (tmp_path / "empty.nc").touch()
    (tmp_path / "a.doc").write_text("words")
    long_table(U).to_csv(tmp_path / "big.csv")
    monkeypatch.setattr(limits, "MAX_TEXT_BYTES", 100)
    messages = {"empty.nc": "is empty", "a.doc": "format", "b.nc": "not exist", "big.csv": "limit"}
    for name, message in messages.items():
        with pytest.raises(InputError, match=message):
            read(tmp_path / name)


def test_a_matlab_file_loads_no_other_format_library(tmp_path):
    FORMATS["plain.mat"](U, tmp_path / "a.mat")
    script = "import sys, pdesift; pdesift.read(sys.argv[1]); print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", script, tmp_path / "a.mat"], capture_output=True, check=True
    )
    others = {"clevercsv", "python_calamine", "h5py", "netCDF4"}
    assert not others & set(done.stdout.decode().split())


SERIES = U[:, 0].drop_vars("x")


@pytest.mark.parametrize(
    ("name", "save", "spacing"),
    [
        ("a.nc", lambda path: SERIES.to_netcdf(path), None),
        ("a.csv", lambda path: long_table(SERIES).to_csv(path), None),
        ("a.xlsx", lambda path: long_table(SERIES).to_excel(path, index=False), None),
        ("a.txt", lambda path: np.savetxt(path, np.c_[T, SERIES]), None),
        ("a.mat", lambda path: scipy.io.savemat(path, {"x": SERIES.values, "dt": 0.25}), None),
        ("a.npy", lambda path: np.save(path, SERIES), {"t": 0.25}),
        ("b.txt", lambda path: np.savetxt(path, SERIES), {"t": 0.25}),
        ("b.csv", lambda path: pd.DataFrame({"x": SERIES}).to_csv(path, index=False), {"t": 0.25}),
    ],
)
def test_a_series_from_any_format(name, save, spacing, tmp_path):
    save(tmp_path / name)
    assert_same(read_series(tmp_path / name, spacing=spacing), SERIES)


def test_a_series_needs_times_and_a_single_choice(tmp_path):
    path = saved(tmp_path, a=SERIES.values, b=2 * SERIES.values)
    with pytest.raises(InputError, match="one of a, b with `var`"):
        read_series(path)
    with pytest.raises(InputError, match='`spacing={"t": STEP}`'):
        read_series(path, var="b")


def test_a_blank_line_in_a_series_without_times_is_a_missing_sample(tmp_path):
    (tmp_path / "a.csv").write_text("x\n" + "1.5\n2.5\n" * 8 + "\nNaN\n3.5\n\n")
    series = read_series(tmp_path / "a.csv", spacing={"t": 1})
    np.testing.assert_array_equal(series[-4:], [2.5, np.nan, np.nan, 3.5])
