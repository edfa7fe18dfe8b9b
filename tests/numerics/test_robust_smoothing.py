import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.fields import T, X, waves

from pdesift.numerics.robust_smoothing import smooth_part

NOISE = 0.02


def planted(seed, x=X, complex_field=False):
    rng = np.random.default_rng(seed)
    exact = waves(lambda k: -2j * k - 0.1 * k**2, seed)(T[:, None], x)
    exact = exact if complex_field else exact.real
    exact /= exact.std()
    patch = np.zeros(exact.shape, bool)
    frame, cell = rng.integers(10, 70), rng.integers(20, 150)
    patch[frame : frame + 20, cell : cell + 6] = True
    return exact, exact + 0.5 * patch + NOISE * rng.normal(size=exact.shape), patch


@settings(max_examples=8, deadline=None, derandomize=True)
@given(st.integers(0, 1000), st.booleans(), st.booleans(), st.sampled_from([1e-12, 1, 1e9]))
def test_a_patch_is_found_and_bridged(seed, uneven, complex_field, unit):
    x = X + uneven * np.sin(X / 3)
    exact, measured, patch = planted(seed, x, complex_field)
    smooth, off = smooth_part(unit * (measured + 300), [T, x], 4.0)
    assert off[patch].all() and off.mean() < 3 * patch.mean()
    assert np.abs(smooth / unit - 300 - exact)[patch].mean() < NOISE


def test_missing_cells_have_no_say_and_are_not_flagged():
    exact, measured, patch = planted(0)
    missing = np.random.default_rng(1).random(exact.shape) < 0.2
    smooth, off = smooth_part(np.where(missing, np.nan, measured), [T, X], 4.0)
    assert off[patch & ~missing].all() and not off[missing].any()
    assert np.std(smooth - exact) == pytest.approx(0, abs=NOISE / 2)
