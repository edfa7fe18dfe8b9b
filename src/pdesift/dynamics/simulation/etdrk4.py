"""Exponential time differencing of fourth order (Cox and Matthews 2002).

    dv/dt = L v + N(t, v)    gives    v(t + h) = exp(h L) v(t) + int_0^h exp((h - s) L) N ds,

and four evaluations of N approximate the integral.

The linear part is solved exactly, so stiffness does not limit the step. The weights come from
the contour integral of Kassam and Trefethen (2005), which avoids their cancellation near zero.
"""

import math

import numpy as np

from pdesift.dynamics.spectral import Spectral

CONTOUR = np.exp(2j * np.pi * (np.arange(32) + 0.5) / 32)


def integrate(ode: Spectral, step: float) -> np.ndarray:
    """Return the states at the ODE's times. They are NaN from the time at which they diverge."""
    times, nonlinear = ode.times, ode.nonlinear
    substeps = math.ceil((times[1] - times[0]) / step * (1 - 1e-12))
    h = (times[1] - times[0]) / substeps
    whole, half = np.exp(h * ode.linear), np.exp(h * ode.linear / 2)
    q, first, middle, last = h * _weights(h * ode.linear)

    states = np.full((len(times), *ode.start.shape), np.nan, ode.start.dtype)
    states[0] = ode.start
    v = ode.forward(ode.start)
    for index in range(1, len(times)):
        for substep in range(substeps):
            t = times[index - 1] + substep * h
            carried, nv = half * v, nonlinear(t, v)
            a = carried + q * nv
            na = nonlinear(t + h / 2, a)
            nb = nonlinear(t + h / 2, carried + q * na)
            nc = nonlinear(t + h, half * a + q * (2 * nb - nv))
            v = whole * v + first * nv + middle * (na + nb) + last * nc
        if not np.isfinite(v).all():
            break
        states[index] = ode.backward(v)
    return states


def _weights(linear: np.ndarray) -> np.ndarray:
    def direct(z: np.ndarray) -> np.ndarray:
        e, cube = np.exp(z), z**3
        return np.array(
            [
                (np.exp(z / 2) - 1) / z,
                (-4 - z + e * (4 - 3 * z + z**2)) / cube,
                2 * (2 + z + e * (z - 2)) / cube,
                (-4 - 3 * z - z**2 + e * (4 - z)) / cube,
            ]
        )

    # Only small arguments need the contour, and theirs keeps well away from the origin.
    small = np.abs(linear) < 0.5
    weights = direct(np.where(small, 1, linear))
    weights[:, small] = sum(direct(linear[small] + point) for point in CONTOUR) / len(CONTOUR)
    return weights
