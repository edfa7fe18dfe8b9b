"""A plain spectral solver, which shares no code with the package."""

import numpy as np
import xarray as xr
from scipy.integrate import solve_ivp

X = np.arange(96) * 2 * np.pi / 96
WAVES = 0.5 * np.sin(X) + 0.3 * np.cos(2 * X + 1) + 0.25 * np.sin(3 * X + 2) + 0.1 * np.cos(5 * X)


def d(u, order=1):
    return np.fft.irfft(np.fft.rfft(u) * (1j * np.arange(len(X) // 2 + 1)) ** order)


def solved(rate, start=WAVES, duration=2.0, second_order=False):
    """For u_t = rate(u, t), or u_tt from rest."""
    t, count = np.linspace(0, duration, 81), len(X)

    def slope(time, y):
        return np.r_[y[count:], rate(y[:count], time)] if second_order else rate(y, time)

    first = np.r_[start, 0 * start] if second_order else start
    rows = solve_ivp(slope, (0, duration), first, t_eval=t, rtol=1e-9, atol=1e-11).y[:count].T
    return xr.DataArray(rows, {"t": t, "x": X}, name="u")
