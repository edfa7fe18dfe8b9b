"""Von Neumann analysis: whether the linearised equations are well posed, and how stiff.

With its coefficients frozen at one place, the system multiplies a wave exp(i k x) by the matrix
sum_a J_a (i k)^a, its symbol, where J_a is the rates' sensitivity to the space derivative a. The
real parts of the symbol's eigenvalues are the wave's growth rates.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pdesift.core.result import ByTerm, Equation
from pdesift.dynamics.method_of_lines import MethodOfLines

# Places at which the symbol is evaluated, per sampled time.
PLACES = 100
# Growth matters if it reaches this many e-folds within the window...
E_FOLDS = 10.0
# ...at this share of the places...
PLACE_SHARE = 0.05
# ...and is this share of the fastest growth or decay anywhere. Less is noise about a zero
# coefficient, as where a diffusivity u vanishes.
RATE_SHARE = 0.05
# The real or imaginary part of a coefficient is negligible under this share of its modulus.
NEGLIGIBLE_PART = 0.02


def eigenvalues(ode: MethodOfLines, multiple: float) -> np.ndarray:
    """Return the symbol's eigenvalues, as (direction, place, component).

    The wavenumber is `multiple` times the grid's Nyquist wavenumber.
    """
    steps, size = ode.grid.steps, ode.components
    places = np.linspace(0, len(ode.grid.free) - 1, PLACES).astype(int)
    signs = [s for s in itertools.product((1, 0, -1), repeat=len(steps)) if s > (0,) * len(s)]
    symbols = np.zeros((len(signs), len(ode.linearisations), PLACES, size, size), complex)
    for symbol, direction in zip(symbols, signs, strict=True):
        waves = {
            d: 1j * s * multiple * np.pi / steps[d] for d, s in zip(steps, direction, strict=True)
        }
        for sample, sensitivities in zip(symbol, ode.linearisations, strict=True):
            for row, column, along, values in sensitivities:
                sample[:, row, column] += values[places] * math.prod(waves[d] for d in along)
    return np.linalg.eigvals(symbols).reshape(len(symbols), -1, size)


def is_ill_posed(ode: MethodOfLines) -> bool:
    """Whether ever shorter waves grow ever faster, as under backward diffusion."""
    short, shorter = (eigenvalues(ode, s).real.max(axis=-1) for s in (2, 4))
    least = max(E_FOLDS / np.ptp(ode.times), RATE_SHARE * np.abs(short).max())
    # The mildest unbounded growth, as the square root of the wavenumber, gains a factor of 1.41.
    unbounded = (short > least) & (shorter > 1.3 * short)
    return bool(unbounded.any(axis=0).mean() >= PLACE_SHARE)


def without_negligible_parts(equations: Sequence[Equation]) -> list[Equation]:
    """Set the negligible real or imaginary part of each complex coefficient to zero.

    A fit gives the Schrödinger term i u_xx a slight real part, which is ill-posed if negative.
    """

    def trimmed(value: np.ndarray) -> np.ndarray:
        if not np.iscomplexobj(value):
            return value
        real, imag = (
            p * (abs(p) >= NEGLIGIBLE_PART * abs(value)) for p in (value.real, value.imag)
        )
        return real + 1j * imag

    return [
        replace(
            e, coefficients=ByTerm({t: trimmed(np.asarray(c)) for t, c in e.coefficients.items()})
        )
        for e in equations
    ]
