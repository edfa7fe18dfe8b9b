"""Exact solutions of known equations, as tidy runs. No simulator is involved."""

import numpy as np
import xarray as xr


def run_of(coordinates, **fields):
    """`fields` are functions of the coordinates, which have time first."""
    mesh = np.meshgrid(*coordinates.values(), indexing="ij")
    return xr.Dataset({n: (list(coordinates), f(*mesh)) for n, f in fields.items()}, coordinates)


def line(times=60, places=96):
    return {"t": np.linspace(0, 2, times), "x": np.linspace(0, 2 * np.pi, places, endpoint=False)}


def waves(rate, wavenumbers=(1, 2, 3)):
    """A sum of modes exp(ikx + rate(k) t), which solves the linear equation with that symbol."""
    return lambda t, x: sum(np.exp(1j * k * (x + k) + rate(k) * t) / k for k in wavenumbers)


def burgers(coordinates=None):
    """u_t = -u u_x + 0.3 u_xx, by the Cole-Hopf transform of three heat modes."""

    def u(t, x):
        modes = [(k, a * np.exp(1j * k * (x + k) - 0.3 * k**2 * t)) for k, a in _HEAT_MODES]
        heat = 1 + sum(mode.real for _, mode in modes)
        return -0.6 * sum((1j * k * mode).real for k, mode in modes) / heat

    return run_of(coordinates or line(), u=u)


_HEAT_MODES = ((1, 0.5), (2, 0.2), (3, 0.1))
BURGERS = {"u*u_x": -1.0, "u_xx": 0.3}


def schrodinger(coordinates=None):
    """u_t = 0.5i u_xx - 0.4 u_x."""
    return run_of(coordinates or line(), u=waves(lambda k: -0.5j * k**2 - 0.4j * k))


SCHRODINGER = {"u_x": -0.4, "u_xx": 0.5j}


def plume(t, x):
    """Solves `ADVECTION_DIFFUSION`, and flows out of the domain of `plume_run`."""
    return np.exp(-((x - t) ** 2) / (1 + t)) / np.sqrt(1 + t)


def plume_run(frames=40, points=64):
    return run_of({"t": np.linspace(0, 3, frames), "x": np.linspace(-3, 4, points)}, u=plume)


ADVECTION_DIFFUSION = {"u_t": {"u_x": -1.0, "u_xx": 0.25}}


def coefficients(result, equation=0):
    return {str(term): c for term, c in result.equations[equation].coefficients.items()}
