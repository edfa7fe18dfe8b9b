"""One corrupted field gives one equation, however it was saved."""

import numpy as np
import pytest
import xarray as xr
from support.saving import FORMATS, LOSSY

import pdesift


@pytest.fixture(scope="module")
def field():
    """An exact solution of u_t = -u u_x + 0.1 u_xx, by Cole and Hopf, with 5% outliers."""
    t, x = np.linspace(0, 4, 41)[:, None], np.linspace(-3, 4, 96)
    bump = 6 * np.exp(-(x**2) / (0.4 * (t + 1))) / np.sqrt(t + 1)
    u = x / (t + 1) * bump / (1 + bump)
    rng = np.random.default_rng(1)
    u += (rng.random(u.shape) < 0.05) * rng.uniform(-1, 1, u.shape)
    return xr.DataArray(u, {"t": t[:, 0], "x": x}, name="u")


def coefficients(result):
    (equation,) = result.to_dict()["equations"]
    return {term["term"].lower(): term["coefficient"] for term in equation["terms"]}


@pytest.fixture(scope="module")
def reference(field):
    found = coefficients(pdesift.discover(field))
    assert found == pytest.approx({"u*u_x": -1, "u_xx": 0.1}, rel=1e-3)
    return found


@pytest.mark.parametrize("name", [*FORMATS, *LOSSY])
def test_every_format_and_variety_gives_the_same_equation(name, field, reference, tmp_path):
    options = (FORMATS | LOSSY)[name](field, tmp_path / name)
    found = coefficients(pdesift.discover(tmp_path / name, **(options or {})))
    if name == "integers.npz":  # counts of 1e-4
        found["u*u_x"] *= 1e4
    assert found == pytest.approx(reference, rel=1e-3)
