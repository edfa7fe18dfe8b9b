"""SciPy's `odeint`, as in the DLrSR paper. Slow on stiff models: use `etdrk4` for those."""

import warnings

import numpy as np
from scipy.integrate import ODEintWarning, odeint

from pdesift.dynamics.simulation.spectral import System

TOLERANCE = 1e-11


def integrate(system: System, step: float) -> np.ndarray:
    """The states at the system's times; NaN from where it gives up. It chooses its own steps."""
    start, times = system.start, system.times

    # odeint knows only real vectors, so a complex state is viewed as pairs of reals.
    def rate(vector: np.ndarray, t: float) -> np.ndarray:
        modes = system.forward(vector.view(start.dtype).reshape(start.shape))
        return system.backward(system.linear * modes + system.rest(t, modes)).ravel().view(float)

    with warnings.catch_warnings(action="ignore", category=ODEintWarning):
        vectors, report = odeint(
            rate,
            start.ravel().view(float),
            times,
            rtol=TOLERANCE,
            atol=TOLERANCE * (np.abs(start).max() or 1.0),
            mxstep=100_000,
            full_output=True,
        )
    reached = np.logical_and.accumulate(report["tcur"] >= times[1:])
    vectors[1:][~reached] = np.nan
    return vectors.view(start.dtype).reshape(len(times), *start.shape)
