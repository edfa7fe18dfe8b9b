"""Exact solutions as arrays on (t, x), and what tests of sift do with them."""

import numpy as np
import xarray as xr

T, X = np.linspace(0, 2, 101), np.linspace(-6, 8, 180)


def field(function, t=T, x=X, name="u"):
    return xr.DataArray(function(t[:, None], x), {"t": t, "x": x}, name=name)


def burgers(t, x):
    """u_t = -u u_x + 0.2 u_xx: merging fronts, by the Cole-Hopf transform."""
    speeds, starts = (
        np.array([-0.9, -0.4, 0.1, 0.5, 1.1, 1.6]),
        np.array([3.0, 3.0, 0.0, -1.0, -2.0, -3.0]),
    )
    t, x = (np.asarray(a)[..., None] for a in np.broadcast_arrays(t, x))
    weights = np.exp(-speeds * (x - starts - speeds * t / 2) / 0.4)
    return (weights @ speeds) / weights.sum(-1)


BURGERS = {"u*u_x": -1.0, "u_xx": 0.2}


def waves(rate, seed=0, count=10):
    """A sum of waves exp(ikx + rate(k) t), which solves a linear equation."""
    rng = np.random.default_rng(seed)
    k = rng.uniform(0.3, 3, count) * rng.choice([-1, 1], count)
    weights = rng.normal(size=count) + 1j * rng.normal(size=count)
    return lambda t, x: np.exp(1j * k * x[..., None] + rate(k) * t[..., None]) @ weights


def real(function):
    return lambda *coordinates: function(*coordinates).real


def with_outliers(data, size=5.0, share=0.1, seed=0):
    rng = np.random.default_rng(seed)
    hit = rng.random(data.shape) < share
    return data + hit * size * float(data.std()) * rng.normal(size=data.shape)


def with_noise(data, size, seed=0):
    return data + size * float(data.std()) * np.random.default_rng(seed).normal(size=data.shape)


def coefficients(equation):
    return {str(term): value for term, value in equation.coefficients.items()}
