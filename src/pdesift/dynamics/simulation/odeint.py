"""SciPy's `odeint`, as in the DLrSR paper. Slow on stiff models: use `etdrk4` for those."""

import warnings

import numpy as np
from scipy.integrate import ODEintWarning, odeint

from pdesift.dynamics.spectral import Spectral

TOLERANCE = 1e-11


def integrate(ode: Spectral, step: float) -> np.ndarray:
    """Return the states at the ODE's times. They are NaN from where `odeint` gives up.

    `step` is not used, because `odeint` chooses its own steps.
    """
    start, times = ode.start, ode.times

    # odeint knows only real vectors, so a complex state is viewed as pairs of reals.
    def rate(vector: np.ndarray, t: float) -> np.ndarray:
        modes = ode.forward(vector.view(start.dtype).reshape(start.shape))
        return ode.backward(ode.linear * modes + ode.nonlinear(t, modes)).ravel().view(float)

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
