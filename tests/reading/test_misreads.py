"""Ordinary files that invite a silent misread. Each must give the right values or be refused."""

from pathlib import Path

import h5py
import netCDF4
import numpy as np
import pandas as pd
import pytest
import scipy.io
import xarray as xr
from support.opening import open_runs
from support.saving import (
    arrays,
    assert_same,
    long_table,
    plane,
    save_matlab_73,
    tidy,
    wave,
)

from pdesift.core.errors import InputError
from pdesift.core.runs import dims, is_scattered, names
from pdesift.reading.to_runs import as_runs

U = wave()
T, X = U.t.values, U.x.values


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", None])
@pytest.mark.parametrize(("down", "across"), ["tx", "xt"])
@pytest.mark.parametrize("fields", ["u", "uv"])
def test_a_pandas_pivot(name, down, across, fields):
    table = long_table(U).assign(v=lambda d: d.u**2)[["t", "x", *fields]]
    pivot = table.pivot(index=down, columns=across)
    if name:
        pivot.to_csv(name) if name == "a.csv" else pivot.to_excel(name)
    for options in ({}, {"dims": [down, across]}):
        run = tidy(name or pivot, **options)
        assert list(run) == list(fields)
        assert_same(run[fields[-1]], U ** len(fields))
    with pytest.raises(InputError, match="`dims` makes them"):
        tidy(name or pivot, dims=[across, down])


def test_units_below_the_corner_are_no_pivot():
    header, _, rows = U.to_pandas().to_csv().partition("\n")
    Path("a.csv").write_text(f"{header}\nseconds{',' * len(X)}\n{rows}")
    assert_same(tidy("a.csv").u, U)


@pytest.mark.parametrize("save", [scipy.io.savemat, save_matlab_73])
@pytest.mark.parametrize(("order", "indexing"), [("yxt", "xy"), ("txy", "ij"), ("tyx", "xy")])
def test_a_square_meshgrid(save, order, indexing, tmp_path):
    field = plane(14, 12, 12)
    x, y = np.meshgrid(field.x, field.y, indexing=indexing)
    save(
        tmp_path / "a.mat",
        {"u": field.transpose(*order).values, "X": x, "Y": y, "t": field.t.values},
    )
    assert_same(tidy("a.mat").u, field)


def test_a_meshgrid_in_a_cube_is_ambiguous():
    field = plane(12, 12, 12)
    x, y = np.meshgrid(field.x, field.y)
    np.savez("a.npz", u=field, X=x, Y=y, t=field.t)
    with pytest.raises(InputError, match="`dims`"):
        tidy("a.npz")


@pytest.mark.parametrize("scale_path", ["{}/1.0", "{}_hash_0a1b"])
def test_dedalus_output(scale_path):
    field = plane(14, 12, 12)
    with h5py.File("a.h5", "w") as file:
        task = file.create_dataset("tasks/u", data=np.stack([field, 2 * field], axis=1))
        clocks = {"sim_time": field.t, "wall_time": 3 * field.t**2, "iteration": np.arange(14)}
        scales = [(0, "t", name, values) for name, values in clocks.items()]
        scales += [(i, a, scale_path.format(a), field[a]) for i, a in ((2, "x"), (3, "y"))]
        for axis, label, path, values in scales:
            file.create_dataset(f"scales/{path}", data=values).make_scale(path)
            task.dims[axis].label = label
            task.dims[axis].attach_scale(file[f"scales/{path}"])
    with pytest.raises(InputError, match="'component'"):
        tidy("a.h5")
    run = tidy("a.h5", dims="t,component,x,y")
    assert dims(run) == ("t", "x", "y")
    assert_same(run.u2, 2 * field)


HOURLY = wave(60, 5).assign_coords(t=3600.0 * np.arange(60))


@pytest.mark.parametrize(
    "parts",
    [
        lambda w: {"date": w.date, "hour": w.hour},
        lambda w: {"Year": w.year, "Month": w.month, "Day": w.day, "Hour": w.hour, "Minute": 30},
        lambda w: {"year": w.year, "doy": w.dayofyear, "hhmm": 100 * w.hour + 15},
        lambda w: {"day": (w - w[0].normalize()).days, "hour": w.hour},
        lambda w: {"date": w.date, "time": w.strftime("%I:%M %p")},
        lambda w: {"time": w.strftime("%H:%M")},
        lambda w: {"clock time": w.strftime("%H:%M:%S")},
    ],
)
@pytest.mark.parametrize("layout", ["by time", "by place", "wide"])
def test_times_in_several_columns_and_past_midnight(parts, layout):
    table = long_table(HOURLY.T if layout == "by place" else HOURLY)
    if layout == "wide":
        table = HOURLY.to_pandas().rename(columns="x={}".format).reset_index()
    when = pd.DatetimeIndex(pd.Timestamp("2023-12-30 19:00") + pd.to_timedelta(table.pop("t"), "s"))
    pd.concat([pd.DataFrame(parts(when)), table], axis=1).to_csv("a.csv", index=False)
    run = tidy("a.csv")
    assert list(run) == ["u"]
    assert_same(run.u, HOURLY.assign_coords(t=HOURLY.t + run[dims(run)[0]].values[0]))


def test_two_clocks_that_cannot_be_joined_are_refused():
    table = long_table(HOURLY)
    table = table.assign(date=pd.Timestamp("2024-01-01") + pd.to_timedelta(table.t // 86400, "D"))
    with pytest.raises(InputError, match="look like time"):
        as_runs(table.assign(time=table.pop("t") % 86400))


def test_index_axes_beside_the_true_coordinates():
    field = plane()
    x, y = xr.broadcast(field.x, field.y)
    places = {"xc": (("i", "j"), x.values), "yc": (("i", "j"), y.values)}
    counted = {"t": field.t, "i": range(len(x)), "j": range(x.shape[1])}
    data = xr.Dataset({"u": (("t", "i", "j"), field.values)}, counted | places)
    data.to_netcdf("a.nc")
    for source in ("a.nc", data, data.reset_coords(), data.rename(i="x", j="y")):
        assert_same(tidy(source).u, field)
    assert "i only counts" in tidy(data.drop_vars(["xc", "yc"])).notes
    sheared = tidy(data.assign_coords(xc=data.xc + 0.0137 * data.yc**2))
    assert is_scattered(sheared) and dims(sheared) == ("t", "xc", "yc")


@pytest.mark.parametrize(
    ("dim", "attrs"), [("number", {"standard_name": "realization"}), ("ens", {})]
)
def test_an_ensemble_axis(dim, attrs):
    members = xr.concat([k * U for k in range(1, 15)], dim)
    members.assign_coords({dim: (dim, range(14), attrs)}).to_netcdf("a.nc")
    runs = open_runs("a.nc")
    assert len(runs) == 14
    assert_same(runs[2].u, 3 * U)
    with pytest.raises(InputError, match="'run'"):
        as_runs(members.rename({dim: "case"}).assign_coords(case=range(14)))


def save_raw(stored, attrs, fill=None, rows=slice(None)):
    with netCDF4.Dataset("a.nc", "w") as file:
        for key, points in (("t", T), ("x", X)):
            file.createDimension(key, len(points))
            file.createVariable(key, "f8", key)[:] = points
        field = file.createVariable("u", stored.dtype, ("t", "x"), fill_value=fill)
        field.set_auto_maskandscale(False)
        field.setncatts(attrs)
        field[rows] = stored[rows]


PACKED = np.rint(1000 * U.values).astype("i2")
UNSIGNED = {"_Unsigned": "true", "scale_factor": 1e-3, "add_offset": -32.0}


@pytest.mark.parametrize(
    ("stored", "attrs", "options"),
    [
        (PACKED + np.int16(32000), UNSIGNED | {"valid_range": np.int16([0, -32000])}, {"fill": -1}),
        (PACKED // 20 + np.int16(100), {"_Unsigned": "true", "valid_max": np.int8(-100)}, {}),
        (-PACKED, {"scale_factor": -1e-3, "valid_range": np.int16([-1500, 900])}, {}),
        (-PACKED, {"scale_factor": np.float32(-1e-3), "valid_min": np.int16(-1500)}, {}),
        (PACKED, {"scale_factor": 1e-3}, {"rows": slice(12)}),
        (PACKED.astype("i4"), {"missing_value": np.int32(0)}, {"rows": slice(2, None)}),
    ],
)
def test_cf_values_are_those_of_the_netcdf_library(stored, attrs, options):
    stored = stored.astype("i1") if "valid_max" in attrs else stored
    save_raw(stored, attrs, **({"fill": -1} if "valid_max" in attrs else {}) | options)
    with netCDF4.Dataset("a.nc") as file:
        expected = file["u"][:].astype(float).filled(np.nan)
    assert 0 < np.isnan(expected).mean() < 0.5
    opened = [xr.load_dataset("a.nc", mask_and_scale=decode) for decode in (True, False)]
    for source in ("a.nc", *opened):
        found = tidy(source).u.reindex_like(U)
        np.testing.assert_allclose(found, expected, rtol=1e-6)


def test_packed_coordinates():
    with h5py.File("a.h5", "w") as file:
        file["u"], file["t"], file["x"] = U.values, T, np.arange(24, dtype="i2")
        file["x"].attrs.update(scale_factor=0.125, add_offset=-1.0)
    assert_same(tidy("a.h5").u, U)
    assert_same(tidy(U.assign_coords(t=("t", range(16), {"scale_factor": 0.25}))).u, U)


def test_matlab_logicals_are_masks(tmp_path):
    inside = (abs(U.x - 0.5) < 0.4) & (U.t >= 0)
    contents = arrays(U.where(~inside, 0.7)) | {"inside": inside.T.values}
    scipy.io.savemat("a.mat", contents)
    scipy.io.savemat("b.mat", {"scan": contents})
    save_matlab_73(tmp_path / "c.mat", contents | {"inside": inside.T.values.astype("u1")})
    with h5py.File("c.mat", "r+") as file:
        file["inside"].attrs["MATLAB_class"] = np.bytes_("logical")
    for name in ("a.mat", "b.mat", "c.mat"):
        run = tidy(name)
        assert list(run) == ["u"]
        assert_same(run.u, U.where(~inside))


def test_positions_in_the_margin_of_a_bare_table_are_no_frame():
    np.savetxt("column.txt", np.c_[X, U.T])
    np.savetxt("row.csv", np.r_[[X], U], delimiter=",")
    for name, order in (("column.txt", "x,t"), ("row.csv", "t,x")):
        assert_same(tidy(name, dims=order, spacing={"t": 0.25}).u, U)
        assert tidy(name, dims=order, spacing={"t": 1, "x": 1}).u.shape == U.shape
    ramp = U.x * np.exp(-U.t / 9) + 0.01 * U * U.t
    np.savetxt("ramp.txt", ramp)
    assert tidy("ramp.txt", dims="x,t", spacing={"t": 1, "x": 1}).u.shape == U.shape


@pytest.mark.parametrize("name", ["du", "u_prime", "lap_u"])
def test_a_derived_array_is_no_second_field(name):
    np.savez("a.npz", **arrays(U), **{name: U**2})
    assert list(tidy("a.npz")) == ["u"] and "name it u_t" in tidy("a.npz").notes
    assert names(tidy("a.npz", var=["u", name])) == ["u", name]


def test_twelve_numbered_fields_are_no_frames():
    data = xr.Dataset({f"f{k}": U**2 + k * U for k in range(12)})
    data.to_netcdf("a.nc")
    np.savez("a.npz", **data, t=T, x=X)
    data.to_dataframe().to_csv("a.csv")
    for name in ("a.nc", "a.npz", "a.csv"):
        run = tidy(name)
        assert len(names(run, "field")) == 12
        assert_same(run.f11, data.f11)


def test_big_endian_numbers():
    table = long_table(U)
    np.savez("a.npz", **{name: column.to_numpy(">f8") for name, column in table.items()})
    np.save("a.npy", table.to_records(index=False, column_dtypes=">f8"))
    for name in ("a.npz", "a.npy"):
        assert_same(tidy(name).u, U)


@pytest.mark.parametrize("order", [slice(None), np.r_[8:24, 0:8]])
def test_longitudes_across_greenwich(order):
    field = U.rename(x="lon")
    assert_same(tidy(field.assign_coords(lon=field.lon % 360)[:, order]).u, U)


def test_dims_that_contradict_the_data_are_refused():
    U.to_netcdf("a.nc")
    long_table(U).to_csv("a.csv", index=False)
    for name, wrong in (("a.nc", "x,y"), ("a.nc", "t,x,y"), ("a.csv", "t,depth")):
        with pytest.raises(InputError, match="`dims`"):
            tidy(name, dims=wrong)
    assert dims(tidy("a.nc", dims="t,depth")) == ("t", "depth")


@pytest.mark.parametrize("row", [0, 1, 500])
def test_a_quoted_line_break_loses_no_row(tmp_path, row):
    table = wave().to_dataframe().reset_index().assign(remark="fine")
    table.loc[row, "remark"] = "lamp on,\nfan off"
    table.rename(columns={"t": "t\n(s)"}).to_csv(tmp_path / "log.csv", index=False)
    (run,) = open_runs(tmp_path / "log.csv")
    np.testing.assert_allclose(run.u, wave().transpose("t", "x"), atol=1e-12)
    assert run.t.units == "s"


@pytest.mark.parametrize(("kind", "step", "units"), [(int, 180, "s"), (float, 3, "minutes")])
def test_durations_as_older_xarray_wrote_them(tmp_path, kind, step, units):
    times = ("t", 3 * np.arange(wave().t.size, dtype=kind), {"units": "minutes"})
    wave().assign_coords(t=times).to_netcdf(tmp_path / "old.nc")
    (run,) = open_runs(tmp_path / "old.nc")
    assert (run.t[1], run.t.units) == (step, units)
