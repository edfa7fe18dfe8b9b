"""Test whether a linear equation carries the first histogram into the later ones.

Under u_t = sum_n c_n d^n u / dx^n, each Fourier mode of the density obeys

    U(t, k) = U(t0, k) exp((t - t0) sum_n c_n (i k)^n).
"""

from collections.abc import Sequence

import numpy as np
import xarray as xr

from pdesift.core.result import Equation

# In units of one over the widest histogram's deviation. Shorter waves hold little but noise.
WAVENUMBERS = np.linspace(0.25, 2.5, 10)
# A residual counts if it is this many standard errors, and this share of the total probability.
SIGNIFICANT, MATERIAL = 5.0, 0.01


def is_linear(equation: Equation) -> bool:
    return all(len(term.powers) == 1 and term.powers[0][1] == 1 for term in equation.coefficients)


def agrees(
    equation: Equation,
    density: xr.Dataset,
    refits: Sequence[Equation],
    halves: Sequence[xr.Dataset],
) -> bool:
    """Whether it does so within sampling error. `refits` are its fits to each of the `halves`."""
    k = WAVENUMBERS / np.sqrt(np.cov(density.x.values, aweights=density.u.values[-1], ddof=0))
    residuals = _residuals(equation, density, k)
    scatter = (
        np.array([_residuals(*pair, k) for pair in zip(refits, halves, strict=True)]) - residuals
    )
    error = np.sqrt(np.mean(np.abs(scatter) ** 2, axis=0))
    return bool(np.all(np.abs(residuals) <= np.maximum(SIGNIFICANT * error, MATERIAL)))


def _residuals(equation: Equation, density: xr.Dataset, k: np.ndarray) -> np.ndarray:
    """Return the measured Fourier modes minus the predicted ones, as (lag, wavenumber)."""
    t, x = density.t.values, density.x.values
    modes = density.u.values @ np.exp(-1j * np.outer(x, k)) * (x[1] - x[0])
    growth = sum(
        c * (1j * k) ** len(variable.derivative)
        for term, c in equation.coefficients.items()
        for variable in term.variables
    )
    return modes - modes[0] * np.exp(np.outer(t - t[0], growth))
