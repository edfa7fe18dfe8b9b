"""Exact solutions of diffusion in curved space, and at several viscosities."""

import numpy as np
import xarray as xr
from scipy.special import j0, lpmv

WAVES = ((1.3, 1.0), (2.9, -0.8), (4.1, 0.7), (6.0, 0.5), (7.7, -0.4))
HARMONICS = ((6, 2), (9, 5), (12, 3), (14, 8), (16, 1), (10, 0))


def radial(kind: str, r: np.ndarray | None = None, waves: tuple = WAVES) -> xr.DataArray:
    """u_t = 0.05 laplacian(u), as Bessel functions or as sin(k r)/(k r)."""
    t, r = np.linspace(0, 2, 61), np.linspace(0, 4, 97) if r is None else r
    shape = j0 if kind == "cylindrical" else lambda z: np.sinc(z / np.pi)
    u = sum(a * shape(k * r) * np.exp(-0.05 * k**2 * t[:, None]) for k, a in waves)
    return xr.DataArray(u, {"t": t, "r": r}, name="u")


def on_a_sphere(lat: np.ndarray, lon: np.ndarray, harmonics: tuple = HARMONICS) -> xr.DataArray:
    """u_t = 0.001 laplacian(u) on a sphere of radius 1, as spherical harmonics."""
    t = np.linspace(0, 3, 24)
    time, phi, lam = np.meshgrid(t, np.radians(lat), np.radians(lon), indexing="ij")
    u = np.zeros(time.shape)
    for n, m in harmonics:
        shape = lpmv(m, n, np.sin(phi))
        u += shape / abs(shape).max() * np.cos(m * lam + n) * np.exp(-1e-3 * n * (n + 1) * time)
    coords = {
        "t": ("t", t, {"units": "s"}),
        "lat": ("lat", lat, {"units": "degrees_north"}),
        "lon": ("lon", lon, {"units": "degrees_east"}),
    }
    return xr.DataArray(u, coords, list(coords), "u", {"units": "K"})


def viscous(nu: float) -> xr.Dataset:
    """u_t = -0.5 u_x + nu u_xx, with `nu` as a variable."""
    t, x = np.linspace(0, 2, 41), np.linspace(0, 2 * np.pi, 64, endpoint=False)
    time = t[:, None]
    u = sum(np.cos(k * (x - 0.5 * time) + k**2) * np.exp(-nu * k**2 * time) for k in range(1, 6))
    return xr.Dataset({"u": (("t", "x"), u), "nu": nu}, {"t": t, "x": x})
