"""What instruments, loggers and solvers save."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.io
import tifffile
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from support.opening import open_runs
from support.saving import assert_same, long_table, plane, tidy, wave

import pdesift
from pdesift.core.errors import InputError
from pdesift.core.runs import dims, is_scattered
from pdesift.reading.tables.labels import parse_label

U, PLANE = wave(), plane()
T, X = U.t.values, U.x.values
STEPS = {"spacing": {"t": 0.25, "x": 0.125, "y": 0.125}, "origin": {"x": -1, "y": -1}}
DT = {"spacing": {"t": 0.25}}
PIXELS = (10 * PLANE + 100).round().astype("u1")


def saved_frames(field, name, save):
    Path("frames").mkdir()
    for number, frame in enumerate(field):
        save(frame, Path("frames", name.format(number=number, t=float(frame.t))))
    return sorted(Path("frames").iterdir())


def own_epoch(frame, path):
    start = pd.Timestamp("2024-01-01") + pd.Timedelta(seconds=float(frame.t))
    time = ("time", [0], {"units": f"hours since {start}"})
    frame.drop_vars("t").expand_dims("time").assign_coords(time=time).to_netcdf(path)


def untimed(frame):
    return frame.drop_vars("t")


@pytest.mark.parametrize(
    ("field", "name", "save", "options"),
    [
        (U, "s{number}.csv", lambda f, p: long_table(f).to_csv(p, index=False), {}),
        (U, "s{number}.csv", lambda f, p: untimed(f).to_dataframe().to_csv(p), DT),
        (U, "u_t={t}.csv", lambda f, p: untimed(f).to_dataframe().to_csv(p), {}),
        (U, "scan_{t}s.xlsx", lambda f, p: untimed(f).to_dataframe().to_excel(p), {}),
        (U, "s{number}.txt", lambda f, p: np.savetxt(p, np.c_[f.x, f]), DT | {"dims": "x"}),
        (U, "s{number}.nc", lambda f, p: f.to_netcdf(p), {}),
        (
            U,
            "s{number}.npy",
            lambda f, p: np.save(p, f),
            {"dims": "t,x", "coords": {"t": T, "x": X}},
        ),
        (PLANE, "s{number}.nc", lambda f, p: f.T.to_netcdf(p), {}),
        (PLANE, "s{number}.nc", own_epoch, {}),
        (
            PLANE,
            "s{number}.csv",
            lambda f, p: long_table(f).sample(frac=1, random_state=len(p.name)).to_csv(p),
            {},
        ),
        (PLANE, "s{number}.csv", lambda f, p: f.to_pandas().rename_axis("x\\y").to_csv(p), DT),
        (PLANE, "s{number}.txt", lambda f, p: np.savetxt(p, f.T), STEPS | {"dims": "y,x"}),
        (
            PLANE,
            "s{number}.mat",
            lambda f, p: scipy.io.savemat(
                p, {n: v.values for n, v in f.reset_coords().variables.items()}
            ),
            {},
        ),
        (
            PIXELS,
            "s{number}.png",
            lambda f, p: Image.fromarray(f.values.T).convert("RGB").save(p),
            STEPS,
        ),
        (PIXELS, "s{number:03}.tif", lambda f, p: tifffile.imwrite(p, f.values.T), STEPS),
    ],
)
def test_one_file_per_frame(field, name, save, options):
    files = saved_frames(field, name, save)
    assert_same(tidy(files, **options).u, field)
    assert pdesift.read("frames", **options).u.size == field.size


def test_frames_with_a_gap_or_another_grid_are_refused():
    files = saved_frames(PLANE, "s{number:02}.nc", lambda f, path: untimed(f).to_netcdf(path))
    with pytest.raises(InputError, match=r"no coordinates for t"):
        tidy(files)
    with pytest.raises(InputError, match="jump from s04.nc to s06.nc"):
        tidy(files[:5] + files[6:], **DT)
    untimed(PLANE[3]).assign_coords(x=2 * PLANE.x).to_netcdf(files[3])
    with pytest.raises(InputError, match="x differs.*s03.nc"):
        tidy(files, **DT)


def test_frames_of_moving_points_are_samples():
    rng = np.random.default_rng(0)
    for number in range(5):
        table = pd.DataFrame(rng.random((20 + number, 3)), columns=list("xyu"))
        table.to_csv(f"{number}.csv", index=False)
    run = tidy(sorted(Path().glob("*.csv")), **DT)
    assert is_scattered(run) and np.count_nonzero(run.t == 1) == 24


@pytest.mark.parametrize("options", [{}, {"compression": "lzw"}, {"imagej": True}, None])
def test_tiff_stacks(options):
    pages = PIXELS.transpose("t", "y", "x").values.astype("u2")
    if options is None:
        for page in pages:
            tifffile.imwrite("a.tif", page, append=True)
    else:
        tifffile.imwrite("a.tif", pages, **options)
    assert_same(tidy("a.tif", **STEPS).u, PIXELS)


def test_an_imagej_hyperstack_brings_its_channels_and_calibration():
    stack = np.stack([PIXELS, 2 * PIXELS.astype("u2")], axis=1).swapaxes(2, 3)
    metadata = {"axes": "TCYX", "finterval": 0.25, "unit": "um"}
    tifffile.imwrite("a.tif", stack, imagej=True, resolution=(8, 8), metadata=metadata)
    run = tidy("a.tif", origin=STEPS["origin"])
    assert_same(run.u2, 2.0 * PIXELS)
    assert run.x.units == "um"


def test_a_single_image_as_a_kymograph():
    Image.fromarray(PIXELS[:, :, 0].values.T).save("a.png")
    run = tidy("a.png", dims="x,t", spacing={"t": 0.25, "x": 0.125}, origin={"x": -1})
    assert_same(run.u, PIXELS[:, :, 0])


def test_one_file_per_field():
    U.to_netcdf("u.nc")
    long_table((U**2).rename("v")).to_csv("v.csv", index=False)
    assert_same(tidy(["u.nc", "v.csv"]).v, U**2)
    assert list(tidy(["u.nc", "v.csv"], var="v")) == ["v"]
    for name, power in (("a.csv", 1), ("b.csv", 2)):
        (U**power).to_pandas().to_csv(name)
    first, _ = open_runs(["a.csv", "b.csv"])
    assert "`fields`" in first.notes
    assert_same(tidy(["a.csv", "b.csv"], fields="c,q").q, U**2)
    assert len(open_runs(["a.csv", "b.csv", "b.csv", "a.csv"], fields="c,q,c,q")) == 2
    U[:9].rename("w").to_netcdf("w.nc")
    with pytest.raises(InputError, match="not at the same points"):
        tidy(["u.nc", "w.nc"])
    with pytest.raises(InputError, match="`fields`"):
        tidy(["a.csv", "b.csv"], fields="c,q,r")


@pytest.mark.parametrize(
    ("label", "field", "axis", "units"),
    [
        ("T{}cm", "T", "x", "cm"),
        ("CO2_{}m (ppm)", "CO2", "x", "m"),
        ("z={} m", "u", "z", "m"),
        ("T(z={}mm) [K]", "T", "z", "mm"),
        ("depth {} (m)", "u", "depth", "m"),
    ],
)
@pytest.mark.parametrize("count", [3, 24])
def test_a_column_per_sensor(label, field, axis, units, count):
    table = U[:, :count].to_pandas().rename(columns=label.format)
    table.assign(station="north", battery=12 - T).to_csv("a.csv")
    run = tidy("a.csv")
    assert (list(run), dims(run), run[axis].units) == ([field], ("t", axis), units)
    assert_same(run[field], U[:, :count])


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.text("Tzt=@_ (),.-05cmµ", max_size=12))
def test_any_label_is_read_or_passed_over(text):
    label = parse_label(text)
    assert label is None or len(label.axes) == len(label.points) == len(label.axis_units) > 0


def test_two_fields_per_sensor_and_mixed_units():
    blocks = [
        (U**k).to_pandas().rename(columns=f"{n}{{}}cm".format) for k, n in ((1, "T"), (2, "w"))
    ]
    assert_same(tidy(pd.concat(blocks, axis=1)).w, U**2)
    with pytest.raises(InputError, match="one unit"):
        tidy(blocks[0].rename(columns={"T1.0cm": "T0.01m"}))


def test_positions_in_a_separate_list():
    field = U[:, [0, 3, 4, 9]]
    sensors = ["top", "upper", "lower", "bed"]
    field.to_pandas().set_axis(sensors, axis=1).to_csv("named.csv")
    np.savetxt("bare.txt", np.c_[10 + T, field])
    long_table(field.assign_coords(x=sensors).rename(x="probe")).to_csv("long.csv", index=False)
    np.savetxt("list.txt", field.x)
    by_name = pd.Series(field.x, pd.Index(sensors, name="probe"), name="x")[::-1]
    by_name.to_csv("map.csv")
    for points in (field.x.values, "list.txt", by_name.to_dict(), "map.csv"):
        assert_same(tidy("named.csv", coords={"x": points}).u, field)
    assert_same(tidy("long.csv", coords={"x": "map.csv"}).u, field)
    assert_same(tidy("bare.txt", dims="t,x", coords={"x": "list.txt"}, origin={"t": 0}).u, field)
    assert_same(tidy("named.csv", coords={"x": by_name[1:].to_dict()}).u, field[:, :3])
    for wrong in (None, {"x": [1, 2, 3]}, {"x": {"roof": 1}}):
        with pytest.raises(InputError, match="`coords`"):
            tidy("named.csv", coords=wrong)


def test_flattened_planes():
    flat = PLANE.stack(point=["x", "y"]).reset_index("point")
    flat.to_netcdf("a.nc")
    scipy.io.savemat("a.mat", {"u": flat.values.T, **{n: flat[n].values for n in "txy"}})
    rows = PLANE.stack(point=["x", "y"]).T.to_pandas()
    rows.rename(columns="t={}".format).to_csv("a.csv")
    rows.set_axis([f"frame{k}" for k in range(14)], axis=1).to_csv("b.csv")
    rows.T.set_axis([f"u @ x={x}, y={y}" for x, y in rows.index], axis=1).to_csv("c.csv")
    for name in ("a.nc", "a.mat", "a.csv", "c.csv"):
        assert_same(tidy(name).u, PLANE)
    assert_same(tidy("b.csv", **DT).u, PLANE)


def test_merged_cells():
    long_table(PLANE).set_index(["t", "x", "y"]).to_excel("a.xlsx")
    pd.read_excel("a.xlsx").to_csv("a.csv", index=False)
    for name in ("a.xlsx", "a.csv"):
        assert_same(tidy(name).u, PLANE)


@pytest.mark.parametrize(("name", "gap"), [("a.csv", ","), ("a.txt", "     ")])
@pytest.mark.parametrize("field", [U, PLANE])
def test_comsol_text(name, gap, field):
    space = list(field.dims[1:])
    rows = field.stack(node=space).T.to_pandas().reset_index().to_numpy()
    header = [*map(str.upper, space), *(f"T (K) @ t={t:g}" for t in field.t.values)]
    lines = [f"% Model{gap}heat.mph", f"% Dimension{gap}{len(space)}", f"% Nodes{gap}{len(rows)}"]
    lines += ["% " + gap.join(header), *(gap.join(map(repr, row)) for row in rows.tolist())]
    Path(name).write_text("\n".join(lines) + "\n")
    run = tidy(name)
    assert run["T"].units == "K"
    assert_same(run["T"], field)


def test_tecplot_text():
    header = 'TITLE = "run"\nVARIABLES = "x", "t", "u"\nZONE T="all", I=24, J=16, F=POINT'
    np.savetxt("a.dat", long_table(U)[["x", "t", "u"]], header=header, comments="")
    assert_same(tidy("a.dat").u, U)
    text = '# solver\nvariables = "x [m]"\n"u"\n'
    for frame in U:
        text += f'ZONE T="step"\n N=24, E=1, DATAPACKING=BLOCK, SOLUTIONTIME={float(frame.t)}\n'
        text += "\n".join(" ".join(map(repr, v.tolist())) for v in (X, frame.values)) + "\n1 2\n"
    Path("b.tec").write_text(text)
    assert_same(tidy("b.tec").u, U)
    Path("b.tec").write_text(text[:-100])
    with pytest.raises(InputError, match="truncated"):
        tidy("b.tec")


@pytest.mark.parametrize(("x_columns", "decimal"), [("One", "."), ("No", ","), ("Multi", ".")])
def test_labview_text(x_columns, decimal):
    lines = ["LabVIEW Measurement\t", f"X_Columns\t{x_columns}", "***End_of_Header***\t", "\t"]
    details = {"Samples": "16", "Y_Unit_Label": "Volts", "X_Dimension": "Time", "Delta_X": "0.25"}
    lines += [key + f"\t{value}" * 24 for key, value in details.items()] + ["***End_of_Header***"]
    columns = [["X_Value", *(map(str, T) if x_columns != "No" else [""] * 16)]]
    for number, channel in enumerate(U.values.T):
        columns += columns[:1] * (x_columns == "Multi" and number > 0)
        columns.append([f"Voltage_{number}" if number else "Voltage", *map(str, channel)])
    rows = ["\t".join(row) for row in zip(*columns, strict=True)]
    text = "\n".join([*lines, rows[0] + "\tComment", *rows[1:]]) + "\n"
    Path("a.lvm").write_text(text.replace(".", decimal))
    assert_same(tidy("a.lvm", coords={"x": X}).u, U)


def test_labview_columns_need_dims():
    channels = [f"Voltage_{number}" for number in range(24)]
    pd.DataFrame(U.values, pd.Index(T, name="X_Value"), channels).to_csv("a.csv")
    with pytest.raises(InputError, match="`dims"):
        tidy("a.csv", coords={"x": X})
    assert_same(tidy("a.csv", dims="t,x", coords={"x": X}).u, U)


def test_an_installed_back_end_of_xarray_is_used(monkeypatch):
    class Backend(xr.backends.BackendEntrypoint):
        def guess_can_open(self, path):
            return Path(path).suffix == ".scan"

        def open_dataset(self, path, **_):
            return U.to_dataset()

    Backend.open_dataset_parameters = ()
    for module in (xr.backends, xr.backends.plugins):
        monkeypatch.setattr(module, "list_engines", lambda: {"scanner": Backend()})
    Path("a.scan").write_text("data")
    assert_same(tidy("a.scan").u, U)


def test_zarr_stores():
    pytest.importorskip("zarr")
    U.to_zarr("a.zarr", zarr_format=2)
    assert_same(tidy("a.zarr").u, U)
    Path("a.zarr/u/.zarray").write_text('{"filters": [{"id": "pickle"}]}')
    with pytest.raises(InputError, match="unsafe"):
        tidy("a.zarr")


@pytest.mark.parametrize("layout", ["analyses", "forecast", "frames"])
def test_grib_messages(layout):
    pytest.importorskip("cfgrib")
    codes = pytest.importorskip("eccodes")
    values = 280 + np.random.default_rng(0).random((6, 4, 5))
    grid = {"Ni": 5, "Nj": 4, "iDirectionIncrementInDegrees": 1, "jDirectionIncrementInDegrees": 1}
    for end, (north, east) in {"First": (53, 0), "Last": (50, 4)}.items():
        grid[f"latitudeOf{end}GridPointInDegrees"] = north
        grid[f"longitudeOf{end}GridPointInDegrees"] = east
    Path("data").mkdir()
    for hour, frame in enumerate(values):
        message = codes.codes_grib_new_from_samples("regular_ll_sfc_grib2")
        when = {"step": hour} if layout == "forecast" else {"dataTime": 100 * hour}
        for key, value in (grid | when | {"shortName": "2t", "bitsPerValue": 24}).items():
            codes.codes_set(message, key, value)
        codes.codes_set_values(message, frame.ravel())
        with Path(f"data/{hour if layout == 'frames' else 0}.grib2").open("ab") as file:
            codes.codes_write(message, file)
    run = tidy("data")
    np.testing.assert_allclose(run.t2m, values[:, ::-1], atol=1e-4)
    np.testing.assert_array_equal(run[dims(run)[0]], 3600 * np.arange(6))
    assert {file.suffix for file in Path("data").iterdir()} == {".grib2"}


def test_a_frame_of_two_columns_may_start_with_a_missing_value():
    gappy = U.where((U.x > X[0]) | (U.t != T[3]))
    Path("frames").mkdir()
    for number, frame in enumerate(gappy):
        frame.drop_vars("t").to_dataframe("u").to_csv(f"frames/{number}.csv", na_rep="NaN")
    assert_same(tidy("frames", **DT).u, gappy)


@pytest.mark.parametrize("label", ["T{}CM", "{}"])
def test_a_logger_table_with_a_leading_name_and_a_row_of_totals(label):
    table = U[:, :4].to_pandas().rename(columns=label.format).reset_index()
    table.insert(0, "station", "north")
    Path("a.csv").write_text(table.to_csv(index=False) + "Total,,1,2,3,4\n")
    (field,) = tidy("a.csv").values()
    assert_same(field, U[:, :4])


def test_further_columns_of_a_wide_table():
    table = U.to_pandas().rename(columns="T{}cm".format).assign(sd=0.5, qc=1 * (T == 1))
    runs = open_runs(pd.concat([table.assign(run=k) for k in "ab"]), errors="sd", missing="qc>0")
    assert len(runs) == 2 and (runs[1].T_error[0] == 0.5).all()
    assert_same(runs[1]["T"], U.where(U.t != 1))


def test_numbered_sensors_among_named_ones():
    table = U[:, :5].to_pandas().set_axis(["air", "TC1", "TC2", "TC3", "bed"], axis=1)
    assert_same(tidy(table, coords={"x": X[:5]}).u, U[:, :5])
    assert_same(tidy(table.iloc[:, 1:], coords={"x": X[1:4]}).u, U[:, 1:4])
