"""The options that select, average and mask data, and give an axis its origin."""

import datetime

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st
from support.opening import open_runs
from support.saving import assert_same, long_table, tidy, wave

import pdesift
from pdesift.core.errors import InputError
from pdesift.reading import limits

U = wave()
LONG = wave(80, 6)
quick = settings(max_examples=25, derandomize=True, deadline=None, database=None)


@quick
@given(st.integers(0, 10), st.integers(13, 23), st.booleans(), st.booleans())
def test_a_range_includes_its_ends(first, last, descending, as_text):
    field = U.assign_coords(x=0.1 * np.arange(24)).rename(x="depth")
    bounds = f"{first / 10}..{last / 10}" if as_text else (first / 10, last / 10)
    run = tidy(field[:, ::-1] if descending else field, select={"x": bounds, "t": slice(1, None)})
    assert_same(run.u, field[4:, first : last + 1])


@pytest.mark.parametrize(
    "choice",
    [
        "2024-02..2024-02",
        "2024-02",
        ("2024-02-01", "2024-02-29"),
        (datetime.date(2024, 2, 1), np.datetime64("2024-02-29T12:00")),
        ("2024-02-01T01:00+01:00", 59.5 * 86400),
    ],
)
@pytest.mark.parametrize("name", ["a.nc", "a.csv", None])
def test_dates_are_selected_in_any_form(choice, name):
    dated = LONG.assign_coords(t=pd.date_range("2024-01-01 12:00", periods=80))
    dated.to_netcdf("a.nc")
    dated.to_pandas().to_csv("a.csv")
    run = tidy(name or dated, select={"t": choice})
    assert_same(run.u, LONG[31:60].assign_coords(t=86400 * np.arange(29)))
    assert run.t.start_date == "2024-02-01T12:00:00"


def test_dates_of_another_calendar():
    dated = LONG.assign_coords(t=xr.date_range("2001-01-01", periods=80, calendar="360_day"))
    dated.to_netcdf("a.nc")
    for source in (dated, "a.nc"):
        np.testing.assert_array_equal(
            tidy(source, select={"t": "2001-01-30..2001-02-04"}).u, LONG[29:34]
        )


def test_one_level_one_run_and_scattered_samples():
    levels = xr.concat([U, 2 * U], "level").assign_coords(level=[850.0, 500.0])
    assert_same(tidy(levels, select={"level": 500}).u, 2 * U)
    both = pd.concat([long_table(U).assign(trial="a"), long_table(2 * U).assign(trial="b")])
    assert_same(tidy(both, select={"trial": "b"}).u, 2 * U)
    cloud = pd.DataFrame(np.random.default_rng(0).random((200, 3)), columns=list("txu"))
    assert tidy(cloud, select={"x": "..0.5"}).u.size == (cloud.x <= 0.5).sum()


def test_origins():
    assert_same(tidy(U, origin={"x": 5, "t": 1}).u, U.assign_coords(x=U.x + 6, t=U.t + 1))
    hourly = LONG.assign_coords(t=("t", np.arange(80), {"units": "h"}))
    run = tidy(hourly, origin={"t": "2024-01-01"}, select={"t": "2024-01-02"})
    assert_same(run.u, LONG[24:48].assign_coords(t=3600 * np.arange(24)))


@quick
@given(st.integers(1, 4), st.integers(1, 3))
def test_block_means(times, places):
    run = tidy(U[::-1].T, average={"t": times, "x": places}, errors=0.6)
    assert_same(run.u, U.coarsen(t=times, x=places, boundary="trim").mean())
    np.testing.assert_allclose(run.u_error, 0.6 / np.sqrt(times * places))


def test_fill_values_and_masks_stay_out_of_the_means():
    field = U.copy()
    field[3, 4], field[8:10, 10:12] = -9999, 7
    run = tidy(field, average={"t": 2, "x": 2}, missing=7)
    assert_same(run.u, field.where(abs(field) < 6).coarsen(t=2, x=2).mean())


def test_large_files_are_selected_and_averaged_rather_than_sampled(monkeypatch):
    for name, limit in (
        ("MAX_VALUES", 10_000),
        ("SAMPLED_VALUES", 4_000),
        ("MAX_WHOLE_VALUES", 20_000),
    ):
        monkeypatch.setattr(limits, name, limit)
    field = wave(200, 300)
    field.to_netcdf("a.nc")
    assert_same(tidy("a.nc", select={"t": "..4"}).u, field[:17])
    means = pdesift.read("a.nc", average={"t": 4, "x": 3})
    assert_same(means.u, field.coarsen(t=4, x=3).mean(), 1e-9)


@pytest.mark.parametrize(
    ("missing", "kept"),
    [
        (0.3, U.round(1) != 0.3),
        (["<-0.5", ">=2"], (U.round(1) >= -0.5) & (U.round(1) < 2)),
        ("flag != 0", (U.t != 1) | (U.x > 0)),
    ],
)
def test_masking_by_value(missing, kept):
    flag = ((U.t == 1) & (U.x <= 0)).astype(int)
    np.savez("a.npz", u=U.round(1).astype("f4"), flag=flag, t=U.t, x=U.x)
    found = pdesift.read("a.npz", var="u", missing=missing)
    assert_same(found.u, U.round(1).where(kept), 1e-6)


@pytest.mark.parametrize(
    "options",
    [
        {"select": {"y": (0, 1)}},
        {"select": {"x": (50, 60)}},
        {"select": {"x": "left..right"}},
        {"select": {"x": (1, 2, 3)}},
        {"select": {"t": "2024-01-01.."}},
        {"select": "x"},
        {"average": {"x": 0}},
        {"average": {"x": 2.5}},
        {"average": {"z": 2}},
        {"missing": "none"},
        {"missing": "flag>1"},
        {"origin": {"x": "left"}},
        {"coords": {"x": [1, 2]}},
        {"coords": {"x": U.x}, "spacing": {"x": 1}},
        {"fields": "v"},
    ],
)
def test_options_that_cannot_be_obeyed_are_refused(options):
    with pytest.raises(InputError, match=f"`{next(iter(options))}`"):
        open_runs(U, **options)


def test_a_misspelt_option_is_an_error():
    with pytest.raises(TypeError, match="selct"):
        pdesift.discover(U, selct={})
