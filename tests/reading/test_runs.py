import numpy as np
import pytest
import xarray as xr
from hypothesis import example, given, settings
from hypothesis import strategies as st
from support.saving import assert_same, wave

from pdesift.core.errors import InputError
from pdesift.core.runs import is_even, names
from pdesift.reading.to_runs import as_runs

U = wave()
quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)


def one(data, **options):
    (run,) = as_runs(data, **options)
    return run


def tidied_x(x):
    return one(wave(12, len(x)).assign_coords(x=x)).x.values


def test_tidy_data_is_not_copied_and_messy_data_is_not_changed():
    assert np.shares_memory(one(U)["u"].values, U.values)
    messy = U.where(U < 1, -9999)
    before = messy.copy(deep=True)
    one(messy)
    xr.testing.assert_identical(messy, before)


@quick
@given(st.permutations(range(24)), st.sets(st.integers(1, 14), max_size=2), st.booleans())
def test_any_order_and_dropped_frames_give_one_run(order, dropped, transposed):
    kept = [frame for frame in range(16) if frame not in dropped]
    messy = (U + 1j * U**2).isel(x=order, t=kept).rename(t="age")
    run = one(messy.T if transposed else messy, time="age")
    expected = U + 1j * U**2
    expected.values[list(dropped)] = np.nan
    assert_same(run["u"], expected)
    xr.testing.assert_identical(one(run), run)


@quick
@given(
    st.floats(-50, 50),
    st.floats(0.025, 3),
    st.integers(40, 300),
    st.sampled_from(["%.2f", "%.4f", "%.5g", "float32"]),
)
@example(1.4, 0.995, 40, "%.2f")
def test_rounded_coordinates_regain_their_step(origin, step, count, style):
    x = origin + step * np.arange(count)
    rounded = x.astype("f4") if style == "float32" else np.char.mod(style, x).astype(float)
    found = tidied_x(rounded)
    assert len(found) == count and is_even(found)
    assert abs(found - x).max() <= 1.5 * abs(rounded - x).max() + 1e-12


def test_rounded_times_with_dropped_frames():
    t = np.delete(np.arange(90) / 30, [5, 40, 41]).round(3)
    np.testing.assert_allclose(tidied_x(t), np.arange(90) / 30, atol=1e-4)


@pytest.mark.parametrize(
    "x",
    [
        np.cos(np.linspace(np.pi, 0, 40)),
        np.geomspace(1e-3, 1e3, 40),
        np.linspace(0, 1, 200) + 0.002 * np.sin(np.linspace(0, np.pi, 200)),
        np.r_[0:20, 20:50:2].astype(float),
        (np.arange(50) + np.random.default_rng(0).uniform(-0.3, 0.3, 50)).round(2),
        np.sort(np.random.default_rng(0).random(60)),
        0.2 * np.flatnonzero(np.arange(60) % 3),
    ],
    ids=[
        "chebyshev",
        "geometric",
        "slightly stretched",
        "two steps",
        "jittered",
        "random",
        "thinned",
    ],
)
def test_uneven_axes_are_kept(x):
    np.testing.assert_allclose(tidied_x(x), x, rtol=1e-12, atol=1e-15)


def test_steps_lost_in_a_large_origin():
    found = tidied_x(1.7e9 + 1e-3 * np.arange(100))
    np.testing.assert_allclose(found, 1e-3 * np.arange(100), atol=1e-7)
    assert is_even(found)


def test_time_is_found_by_type_attributes_or_another_coordinate():
    data = U.rename(t="b", x="a").T
    seconds = (1000 * U.t.values).astype("timedelta64[ms]")
    calendar = xr.date_range("0001-02-30", periods=16, freq="250ms", calendar="360_day")
    for coords in (
        {"b": seconds},
        {"b": np.datetime64("2024-01-01") + seconds},
        {"b": calendar},
        {"b": ("b", U.t.values, {"axis": "T"})},
        {"b": ("b", 7 + U.t.values / 60, {"units": "minutes since 2024-01-01"})},
        {"b": range(16), "time": ("b", U.t.values)},
    ):
        assert_same(one(data.assign_coords(coords))["u"], U, 1e-9)


@pytest.mark.parametrize("fill", [-9999, -999.9, 99999, 9.96921e36, -3.4e38, 1e20, np.inf])
def test_fill_values_become_nan(fill):
    assert_same(one(U.where(abs(U) > 0.1, fill).astype("f4"))["u"], U.where(abs(U) > 0.1), 1e-6)


def test_several_fill_values_at_once():
    messy = U.copy()
    messy[3, 3:7] = [-9999, 9.96921e36, -np.inf, 1e20]
    assert one(messy)["u"].isnull().sum() == 4


@pytest.mark.parametrize(
    "field", [(9999 * U / U.max()).round(), 1e22 * U, U.where(U < 2, 1e6 + 0.5), U + 1e-3j * U**2]
)
def test_true_values_are_kept(field):
    np.testing.assert_array_equal(one(field)["u"], field)


def test_a_wild_outlier_does_not_make_a_complex_field_real():
    field = U + 1j * U**2
    field[4, 4] = 1e8
    assert np.iscomplexobj(one(field)["u"])


def test_roles():
    data = U.rename(t="time").to_dataset()
    u = data.u
    data = data.assign(
        v=u**2,
        dudt=u + 1,
        v_tt=u + 2,
        u_xx=u + 3,
        V=u.x**2,
        W=np.cos(u.x) + 0 * u,
        gain=0 * u + 2,
        u_repaired=u > 0,
        truth=u.assign_attrs(role="diagnostic"),
    )
    run = one(data)
    roles = {name: run[name].role for name in run}
    assert roles == {
        **dict.fromkeys(["u", "v"], "field"),
        **dict.fromkeys(["u_time", "v_time_time"], "rate"),
        **dict.fromkeys(["V", "W"], "input"),
    }
    assert_same(run["V"], (0 * u + u.x**2))
    assert "u_xx" in run.attrs["notes"]
    xr.testing.assert_identical(one(run), run)
    assert list(one(data, var=["v"])) == ["v"]


def test_components_become_fields():
    stacked = xr.concat([U, U**2], "component").assign_coords(component=["a", "b"])
    run = one(stacked)
    assert names(run) == ["a", "b"]
    assert_same(run["b"], U**2)


HOLE = abs(U.x - 0.5) < 0.3


@pytest.mark.parametrize(
    ("name", "mask", "field"),
    [
        ("mask", HOLE, U),
        ("mask", ~HOLE, U.where(~HOLE, 5)),
        ("valid", ~HOLE, U),
        ("obstacle", HOLE.astype(int), U),
        ("body", HOLE, U.where(~HOLE, 5)),
        ("unrelated", 0 * U.x, U.where(~HOLE, 0)),
    ],
)
def test_masked_regions_become_nan(name, mask, field):
    run = one(xr.Dataset({"u": field, name: mask}))
    assert list(run) == ["u"]
    assert_same(run["u"], U.where(~HOLE))


def test_a_tail_that_fades_to_zero_is_no_obstacle():
    x = xr.DataArray(np.linspace(-8, 8, 80), dims="x")
    field = np.exp(-((x - 0.2 * U.t) ** 2)).round(4).assign_coords(x=x)
    assert one(field)["u"].shape == (16, 80) and one(field)["u"].notnull().all()


def test_an_empty_border_is_cropped_unless_the_whole_is_wanted():
    field = U.where(U.x < 1.5)
    assert_same(one(field)["u"], U[:, :20])
    assert_same(one(field, whole=True)["u"], field)


def ones(**sizes):
    return xr.DataArray(np.ones(tuple(sizes.values())), {d: range(n) for d, n in sizes.items()})


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([], "empty"),
        (U[:0], "empty"),
        (xr.Dataset(), "no numbers"),
        (U.values, "xarray.DataArray"),
        (U * np.nan, "all NaN"),
        (0 * U - 9999, "all NaN or fill"),
        (0 * U + 3, "constant"),
        ([U, 0 * U], "run 2, u is constant"),
        (U[:1], "too small.* 1 time .*at least 2"),
        (U[:3, :3], "too small.* 9 samples.*at least 30"),
        (U.where(U.x < -0.8), "too small.* 2 places along x.*at least 3"),
        (U[:, 0], "space axis"),
        (ones(t=12, w=2, x=2, y=2, z=2), "limit is 3"),
        (U.assign_coords(x=U.x.round()), "duplicated"),
        (U.assign_coords(t=U.t.where(U.t < 3.7, 1e6)), "jumps"),
        (U.assign_coords(x=list("abcdefghijklmnopqrstuvwx")), "labels"),
        (U.drop_vars("x"), '`spacing={"x": STEP}`'),
        (U.rename(t="y"), "`time`"),
        ([U, U.rename("v")], "run 2 holds v"),
        ([U.assign_attrs(units="K"), U.assign_attrs(units="mK")], "same units"),
        (xr.Dataset({f"f{i}": U for i in range(13)}), "limit is 12"),
    ],
)
def test_bad_data_is_refused(data, message):
    with pytest.raises(InputError, match=message):
        as_runs(data)
