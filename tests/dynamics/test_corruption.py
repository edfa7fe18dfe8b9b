import numpy as np
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.ndimage import binary_opening

from pdesift.core.errors import InputError
from pdesift.core.storage import read, write
from pdesift.dynamics.simulation.corruption import PATTERNS, corrupt
from workflow.lib.studies.rates import split_rate_outliers

T, X = np.linspace(0, 2 * np.pi, 300), np.linspace(0, 2 * np.pi, 400, endpoint=False)
WAVE = np.sin(X - 3 * T[:, None])


def run_of(**fields):
    return xr.Dataset({n: (("t", "x"), v) for n, v in fields.items()}, {"t": T, "x": X})


def added(run, **options):
    return (corrupt(run, seed=0, **options).u - run.u).values


def test_outliers_have_the_stated_share_and_size():
    errors = added(run_of(u=WAVE + 100), outliers=2)
    assert np.mean(errors != 0) == pytest.approx(0.1, abs=0.003)
    assert errors[errors != 0].std() == pytest.approx(2 * 0.5**0.5, rel=0.03)


def test_each_part_of_a_complex_field_has_its_own_scale():
    errors = added(run_of(u=WAVE + 10j * WAVE), noise=0.1)
    assert (errors.real.std(), errors.imag.std()) == pytest.approx((0.0707, 0.707), rel=0.02)
    assert abs(np.corrcoef(errors.real.ravel(), errors.imag.ravel())[0, 1]) < 0.02


def test_rate_outliers_are_stored_independent_and_scaled_by_the_clean_rate(tmp_path):
    run = run_of(u=WAVE)
    write(corrupt(run, seed=0, outliers=5, rate_outliers=2), tmp_path / "run.nc")
    visible, stored = split_rate_outliers(read(tmp_path / "run.nc"))
    second = stored.u_t_outliers.values
    assert list(visible.data_vars) == ["u"]
    np.testing.assert_array_equal(visible.u, corrupt(run, seed=0, outliers=5).u)
    assert second[second != 0].std() == pytest.approx(2 * 3 * 0.5**0.5, rel=0.03)
    assert np.mean((second != 0) & (visible.u != run.u).values) == pytest.approx(0.01, abs=0.002)


def test_patches_are_whole_squares_over_the_stated_share():
    hit = added(run_of(u=WAVE), outliers=1, pattern="patches") != 0
    assert hit.mean() == pytest.approx(0.1, abs=0.015)
    np.testing.assert_array_equal(binary_opening(hit, np.ones((5, 5)))[5:-5, 5:-5], hit[5:-5, 5:-5])


def test_lines_are_whole_rows_and_columns():
    hit = added(run_of(u=WAVE), outliers=1, pattern="lines", share=0.03) != 0
    rows, columns = hit.all(axis=1), hit.all(axis=0)
    assert (rows.sum(), columns.sum()) == (9, 12)
    np.testing.assert_array_equal(hit, rows[:, None] | columns)


def test_missing_cells_are_nan_and_the_rest_untouched():
    errors = added(run_of(u=WAVE), missing=0.05)
    assert np.isnan(errors).mean() == pytest.approx(0.05, abs=0.003)
    assert np.nanmax(np.abs(errors)) == 0


def test_inputs_are_corrupted_only_on_request():
    run = run_of(u=WAVE, s=WAVE)
    run.s.attrs["role"] = "input"
    assert corrupt(run, seed=0, noise=1).s.equals(run.s)
    both = corrupt(run, seed=0, noise=1, inputs=True)
    assert not both.s.equals(run.s) and not both.s.equals(both.u)


@settings(derandomize=True, max_examples=10, deadline=None)
@given(st.integers(0, 2**40), st.sampled_from(PATTERNS))
def test_a_stream_depends_on_its_seed_and_on_nothing_else(seed, pattern):
    options = {"outliers": 1, "pattern": pattern}
    run = run_of(u=WAVE.copy())
    alone = corrupt(run, seed=seed, **options).u
    np.testing.assert_array_equal(run.u, WAVE)
    assert alone.equals(corrupt(run_of(a=WAVE, u=WAVE), seed=seed, rate_outliers=1, **options).u)
    assert not alone.equals(corrupt(run, seed=seed + 1, **options).u)


@pytest.mark.parametrize(
    "bad",
    [
        {"seed": -1},
        {"share": 10},
        {"noise": np.nan},
        {"outliers": -1},
        {"pattern": "x"},
        {"patch": 0},
    ],
)
def test_refuses_bad_options(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        corrupt(run_of(u=WAVE), **{"seed": 0, **bad})
