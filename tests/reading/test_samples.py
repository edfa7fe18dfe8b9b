"""Samples that form no full grid, and stated errors."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st
from support.saving import assert_same, long_table, tidy, wave

import pdesift
from pdesift.core.errors import InputError
from pdesift.core.runs import dims, is_scattered, names
from pdesift.reading.to_runs import as_runs
from pdesift.report.data_files import write_data

U = wave()
quick = settings(max_examples=30, derandomize=True, deadline=None, database=None)


def cloud(columns="t x u", count=200, seed=0):
    values = np.random.default_rng(seed).random((count, len(columns.split())))
    return pd.DataFrame(values, columns=columns.split())


def one(data, **options):
    (run,) = as_runs(data, **options)
    return run


def assert_samples(run, table, axes="t x"):
    assert is_scattered(run) and dims(run) == tuple(axes.split())
    found = run.to_dataframe()[list(table)].to_numpy()
    np.testing.assert_array_equal(found, table.sort_values(axes.split(), kind="stable"))


def plane_sensors():
    places = cloud("x y", 6).assign(sensor=list("abcdef"))
    table = places.merge(pd.DataFrame({"t": np.arange(40.0)}), how="cross")
    return table.assign(u=np.sin(table.x + table.t) + table.y)


@quick
@given(st.integers(0, 99), st.permutations("txyu"), st.integers(0, 2))
def test_scattered_rows_keep_their_coordinates_in_any_order(seed, order, levels):
    table = cloud("t x y u", 60, seed)
    shuffled = table[list(order)].sample(frac=1, random_state=seed)
    run = one(shuffled.set_index(list(order[:levels])) if levels else shuffled)
    assert_samples(run, table, "t x y")
    xr.testing.assert_identical(one(run), run)


@quick
@given(st.integers(2, 14), st.integers(3, 14), st.integers(0, 9))
def test_full_tables_are_grids_however_short_an_axis_is(times, places, seed):
    field = wave(times, places + 30 // times)
    field = field.isel(x=[0, *range(2, field.sizes["x"])]) if 3 < field.sizes["x"] < 12 else field
    if field.size >= 30:
        assert_same(one(long_table(field).sample(frac=1, random_state=seed))["u"], field)
        assert_same(one(field)["u"], field)


def test_a_few_sensors_stay_where_they_are():
    field = wave(50, 6).assign_coords(x=[10, 20, 31, 40, 50, 900.0])
    assert_same(one(field)["u"], field)
    assert_same(one(field.to_pandas())["u"], field)


def test_a_mostly_empty_grid_becomes_samples_unless_they_lie_together():
    field = wave(60, 80)
    thin = field.where(np.random.default_rng(0).random(field.shape) < 0.15)
    for data in (thin, long_table(thin), long_table(thin).dropna()):
        assert_samples(one(data), long_table(thin).dropna())
    channel = field.where(abs(field.x + 1 - field.t * 2 / 3) < 0.8)
    assert not is_scattered(one(channel)) and not is_scattered(one(long_table(channel).dropna()))
    assert all(map(is_scattered, as_runs([field, thin])))


def test_replicates_are_samples_and_exact_copies_are_dropped():
    table = long_table(U)
    both = pd.concat([table, table.assign(u=table.u + 0.1)])
    assert_samples(one(both), both)
    assert "t = 0.0, x = -1.0" in one(both).attrs["notes"]
    assert_same(one(pd.concat([table, table]))["u"], U)


def test_the_product_of_the_coordinates_is_never_allocated():
    table = cloud("t x y z u", 70_000)
    tracemalloc.start()
    run = one(table)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert run.sizes == {"sample": 70_000} and peak < 20 * table.to_numpy().nbytes


@pytest.mark.parametrize(
    ("columns", "options", "axes", "fields"),
    [
        ("time depth T", {}, "time depth", "T"),
        ("t depth theta", {}, "t depth", "theta"),
        ("t r c", {}, "t r", "c"),
        ("t x_mm vel_x", {}, "t x_mm", "vel_x"),
        ("t x u u_x u_std", {}, "t x", "u"),
        ("t x y", {"var": "y"}, "t x", "y"),
        ("t x height u", {"dims": "t,x"}, "t x", "height u"),
        ("age s u", {"dims": "s,age", "time": "age"}, "age s", "u"),
    ],
)
def test_coordinates_are_told_by_name_or_by_option(columns, options, axes, fields):
    run = one(cloud(columns), **options)
    assert (dims(run), names(run)) == (tuple(axes.split()), fields.split())


@pytest.mark.parametrize(
    "columns", ["t x y", "t x height u", "t s u", "a b c", "t x x_mm u", "x y u"]
)
def test_ambiguous_columns_are_refused(columns):
    with pytest.raises(InputError, match="`dims`"):
        one(cloud(columns))


def test_sensors_in_a_plane_and_their_labels():
    table = plane_sensors()
    run = one(table.assign(elevation=table.x**2, sensor_id=np.repeat(range(6), 40)))
    assert_samples(run, table.drop(columns="sensor"), "t x y")
    assert (names(run, "field"), names(run, "input")) == (["u"], ["elevation"])
    assert names(one(long_table(U).assign(z=lambda d: d.x**2)), "input") == ["z"]


def test_a_sensor_number_is_no_position():
    table = long_table(U[:, :11]).assign(x=lambda d: (8 * d.x + 9).map("s{:.0f}".format))
    table = table.rename(columns={"x": "sensor"})
    with pytest.raises(InputError, match="`spacing"):
        one(table)
    assert_same(one(table, spacing={"x": 2})["u"], U[:, :11].assign_coords(x=range(0, 22, 2)))


def test_a_label_gives_runs_or_is_asked_about():
    first, second = cloud(seed=1), cloud(seed=2)
    runs = as_runs(pd.concat([first.assign(run="a"), second.assign(run="b")]))
    assert_samples(runs[1], second)
    batches = pd.concat([long_table(k * U).assign(batch=k) for k in (1, 2, 3)])
    with pytest.raises(InputError, match="batch.*'run'.*`dims`"):
        as_runs(batches)


def test_pandas_types():
    table = long_table(U)
    stamps = pd.Timestamp("2024-03-31", tz="Europe/Paris") + pd.to_timedelta(table.pop("t"), "s")
    table = table.astype({"u": "Float64", "x": "category"}).set_index(stamps.rename(None))
    table.iloc[5, 1] = pd.NA
    assert_same(one(table)["u"], U.where((U.t > 0) | (U.x != U.x[5])))


def test_xarray_with_coordinates_along_one_dimension():
    table = cloud()
    points = table.to_xarray().set_coords(["t", "x"])
    for data in (points, points.u, table.to_xarray()):
        assert_samples(one(data), table)
    assert_same(one(U.stack(point=["x", "t"]))["u"], U)
    table = plane_sensors()
    stations = table.set_index(["t", "sensor"]).u.to_xarray()
    stations = stations.assign_coords({a: ("sensor", table[a][::40].values) for a in "xy"})
    assert_samples(one(stations), table.drop(columns="sensor"), "t x y")


@pytest.mark.parametrize("name", ["a.csv", "a.nc", "a.npz"])
def test_samples_go_through_files(name, tmp_path):
    table = cloud("t x u sigma").round(6)
    if name == "a.npz":
        np.savez(tmp_path / name, **table)
    else:
        write_data(one(table), tmp_path / name)
    run = tidy(tmp_path / name, var="u", errors="sigma")
    assert list(run) == ["u", "u_error"]
    assert_samples(run, table.rename(columns={"sigma": "u_error"}))
    xr.testing.assert_equal(one(pdesift.read(tmp_path / name, var="u", errors="sigma")), run)


FEW = U[:, :4]
SIGMA = xr.DataArray([0.1, 0.2, 0.3, 0.4], {"x": FEW.x})
REPLICATED = pd.concat([long_table(FEW), long_table(FEW + 1)])


@pytest.mark.parametrize("data", [FEW, FEW[:, ::-1].T, long_table(FEW), REPLICATED])
@pytest.mark.parametrize(
    "errors",
    [
        [0.1, 0.2, 0.3, 0.4],
        SIGMA[::-1].to_series().to_dict(),
        SIGMA[::-1].to_series(),
        SIGMA[::-1],
        {"u": SIGMA.values},
    ],
)
def test_errors_per_sensor(data, errors):
    run = one(data, errors=errors)
    assert run.u_error.role == "error" and run.u_error.dims == run.u.dims
    np.testing.assert_allclose(run.u_error, (0.9 + 0.8 * run.x).broadcast_like(run.u))
    xr.testing.assert_identical(one(run).u_error, run.u_error)


def test_errors_per_field_and_along_a_shared_dimension():
    data = xr.Dataset({"u": U, "v": U**2, "w": U**3, "spread": 1 + U**2})
    run = one(data, errors={"u": 0.5, "v": "spread"})
    assert (names(run), names(run, "error")) == (["u", "v", "w"], ["u_error", "v_error"])
    assert (run.u_error == 0.5).all() and (run.v_error == data.spread).all()
    points = cloud().to_xarray().set_coords(["t", "x"]).u
    run = one(points, errors=0.1 * points[::-1])
    np.testing.assert_allclose(run.u_error, 0.1 * run.u)


@pytest.mark.parametrize(
    "errors",
    [0, -1, np.nan, [1, 2], {-1: 0.1}, "sd", {"w": 1}, SIGMA[:2], SIGMA.rename(x="y"), [[1]]],
)
def test_bad_errors_are_refused(errors):
    with pytest.raises(InputError, match="`errors`"):
        one(FEW, errors=errors)


@pytest.fixture
def marking_cleaner(monkeypatch):
    """Negates and marks the values above one half, which shows where each one ends up."""

    def denoise(run, _):
        high = (run.u > 0.5).assign_attrs(role="diagnostic")
        return run.assign(u=run.u.where(~high, -run.u), u_repaired=high)

    monkeypatch.setattr("pdesift.api.repairing.stored.denoise", denoise)


@pytest.mark.parametrize(
    "table",
    [
        cloud().set_axis(np.arange(200) // 2),
        cloud().set_index(["x", "t"]),
        cloud().assign(run=np.arange(200) % 2, remark="fine"),
        long_table(U).sample(frac=0.9, random_state=0),
        REPLICATED,
    ],
)
def test_repair_gives_a_data_frame_back(table, marking_cleaner):
    cleaned, mask = pdesift.repair(table)
    pd.testing.assert_frame_equal(cleaned, table.assign(u=table.u.where(table.u <= 0.5, -table.u)))
    expected = pd.DataFrame(False, table.index, table.columns).assign(u=table.u > 0.5)
    pd.testing.assert_frame_equal(mask, expected)


def test_repair_gives_a_wide_frame_and_points_back(marking_cleaner):
    for data in (U[::-1].to_pandas(), cloud().to_xarray().set_coords(["t", "x"]).u):
        cleaned, mask = pdesift.repair(data)
        assert cleaned.equals(data.where(data <= 0.5, -data)) and mask.equals(data > 0.5)
