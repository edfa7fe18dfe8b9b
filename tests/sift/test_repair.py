import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.fields import T, X, burgers, field, waves, with_noise, with_outliers

import pdesift
from pdesift.sift.outliers.fronts import on_front
from pdesift.sift.repair import repair_field

CLEAN = field(burgers).values
INSIDE = (slice(5, -5), slice(5, -5))


def error(repaired, clean=CLEAN):
    return np.sqrt(np.mean(np.abs(repaired - clean)[INSIDE] ** 2)) / clean.std()


def damaged(where, size=10, seed=1):
    return CLEAN + where * size * CLEAN.std() * np.random.default_rng(seed).normal(size=CLEAN.shape)


def blocks(*corners):
    where = np.zeros(CLEAN.shape, bool)
    for row, column in corners:
        where[row : row + 5, column : column + 5] = True
    return where


@pytest.mark.parametrize(("share", "size"), [(0.1, 0.02), (0.1, 1), (0.1, 1e6), (0.3, 10)])
def test_outliers_are_refilled_and_nothing_else_changes(share, size):
    hit = np.random.default_rng(0).random(CLEAN.shape) < share
    data = damaged(hit, size)
    repaired, mask = repair_field(data, [T, X])
    assert error(repaired) < 5e-4
    assert np.array_equal(repaired[~mask], data[~mask])
    assert (mask != hit).mean() < 0.005


@pytest.mark.parametrize("shifted", [False, True], ids=["random", "shifted"])
def test_patches(shifted):
    where = blocks((20, 30), (50, 80), (53, 83), (70, 100), (30, 150))
    data = CLEAN + 4 * where if shifted else damaged(where)
    assert error(repair_field(data, [T, X])[0]) < 1e-4


@pytest.mark.parametrize("shifted", [False, True], ids=["random", "shifted"])
def test_whole_lines(shifted):
    where = np.zeros(CLEAN.shape, bool)
    where[[17, 60]] = where[:, [40, 85, 88]] = True
    data = CLEAN + 2 * where if shifted else damaged(where)
    assert error(repair_field(data, [T, X])[0]) < 1e-4


@pytest.mark.parametrize(
    "feature",
    [
        lambda t, x: np.where((x > 0) & (x < np.sqrt(12 * (t + 1))), x / (t + 1), 0.0),
        lambda t, x: np.abs(x - 1.3 * t) + np.sin(x),
        lambda t, x: (1 + t) / np.cosh((x - 0.5) / 0.08) ** 2,
        lambda t, x: 1 / np.cosh((x - 2 * t) / 0.2) ** 2,
    ],
    ids=["shock", "kink", "ridge one cell wide", "narrow moving peak"],
)
def test_real_features_are_kept(feature):
    clean = field(feature).values
    assert np.abs(repair_field(clean, [T, X])[0] - clean)[INSIDE].max() < 0.01 * clean.std()


def test_gaussian_noise_is_left_alone_but_outliers_among_it_are_not():
    noisy = with_noise(CLEAN, 0.05)
    assert not repair_field(noisy, [T, X])[1].any()
    assert error(repair_field(with_outliers(noisy, seed=3), [T, X])[0]) < 0.055


def test_small_gaps_are_refilled_and_holes_stay_missing():
    data = np.where(np.random.default_rng(0).random(CLEAN.shape) < 0.05, np.nan, CLEAN)
    data[40:60, 70:90] = np.nan
    repaired, mask = repair_field(data, [T, X])
    assert np.isnan(repaired[40:60, 70:90]).all()
    assert np.isnan(repaired).sum() < 450
    assert np.nanmax(np.abs(repaired - CLEAN)[INSIDE]) < 1e-3
    assert np.array_equal(mask, np.isnan(data) & ~np.isnan(repaired))


def test_complex_values_on_an_uneven_grid():
    x = np.sort(X + np.random.default_rng(0).uniform(-0.03, 0.03, len(X)))
    clean = field(waves(lambda k: -0.5j * k**2), x=x).values
    assert error(repair_field(with_outliers(clean), [T, x])[0], clean) < 1e-4


def test_tiles_leave_no_seams():
    t, x = np.linspace(0, 2, 500), np.linspace(-6, 8, 700)
    clean = field(burgers, t, x).values
    assert error(repair_field(with_outliers(clean), [t, x])[0], clean) < 1e-4


def test_dead_scan_lines_are_reported():
    data = field(waves(lambda k: 1j * k**2)).real.copy()
    data[:, -5:] *= 1e-3
    result = pdesift.discover(data, lhs="u_tt")
    assert any(note.startswith("5 dead scan lines") for note in result.notes)
    assert list(map(str, result.equations[0].coefficients)) == ["u_xxxx"]


@settings(max_examples=10, deadline=None, derandomize=True)
@given(power=st.integers(-60, 60), offset=st.floats(-1e4, 1e4), seed=st.integers(0, 99))
def test_units_and_offsets_do_not_matter(power, offset, seed):
    clean, coordinates = CLEAN[::2, ::2], [T[::2], X[::2]]
    data = (with_outliers(clean, seed=seed) + offset) * 10.0**power
    assert error(repair_field(data, coordinates)[0] / 10.0**power - offset, clean) < 2e-3


def test_an_outlier_on_a_steep_edge_is_no_front():
    clean = np.sin(0.4 * np.arange(80) - 0.05 * np.arange(60)[:, None])
    data = clean.copy()
    # Between its own value and its neighbour's, as a cell on a step would be.
    data[10:50:7, 0] = (clean[10:50:7, 0] + clean[10:50:7, 1]) / 2
    repaired, _ = repair_field(data, [np.arange(60.0), np.arange(80.0)])
    assert np.abs(repaired - clean).max() < 0.02


@pytest.mark.parametrize("error", [0.1, 0.2, 0.4])
@pytest.mark.parametrize("slope", [0.1, 0.2, 0.3])
def test_two_outliers_on_a_slope_are_not_taken_for_a_step(slope, error):
    ramp = np.tile(slope * np.arange(12.0), (12, 1))
    pair, step = ramp.copy(), np.tile(np.clip(np.arange(12.0) - 5, 0, 2), (12, 1))
    pair[6, 6:8] += error
    cell, miss = np.array([6 * 12 + 6]), np.array([error])
    assert not on_front(pair, cell, pair, miss)[0] and on_front(step, cell, step, miss)[0]
