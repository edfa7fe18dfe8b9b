"""Whether a linear equation carries one histogram into the later ones, within sampling error."""

from collections.abc import Sequence

import numpy as np
import xarray as xr

from pdesift.core.result import Equation

# Times one over the widest histogram's deviation: shorter waves hold little but noise.
WAVENUMBERS = np.linspace(0.25, 2.5, 10)
# A miss counts if it is this many standard errors, and this share of the total probability.
SIGNIFICANT, MATERIAL = 5.0, 0.01


def is_linear(equation: Equation) -> bool:
    return all(len(term.powers) == 1 and term.powers[0][1] == 1 for term in equation.coefficients)


def agrees(
    equation: Equation,
    density: xr.Dataset,
    refits: Sequence[Equation],
    halves: Sequence[xr.Dataset],
) -> bool:
    """`refits` are the same terms, fitted to each of the `halves`."""
    k = WAVENUMBERS / np.sqrt(np.cov(density.x.values, aweights=density.u.values[-1], ddof=0))
    miss = _miss(equation, density, k)
    scatter = np.array([_miss(*pair, k) for pair in zip(refits, halves, strict=True)]) - miss
    error = np.sqrt(np.mean(np.abs(scatter) ** 2, axis=0))
    return bool(np.all(np.abs(miss) <= np.maximum(SIGNIFICANT * error, MATERIAL)))


def _miss(equation: Equation, density: xr.Dataset, k: np.ndarray) -> np.ndarray:
    """By lag and wavenumber: each Fourier mode, less what the first lag's would have grown to."""
    t, x = density.t.values, density.x.values
    modes = density.u.values @ np.exp(-1j * np.outer(x, k)) * (x[1] - x[0])
    growth = sum(
        c * (1j * k) ** len(variable.derivative)
        for term, c in equation.coefficients.items()
        for variable in term.variables
    )
    return modes - modes[0] * np.exp(np.outer(t - t[0], growth))
