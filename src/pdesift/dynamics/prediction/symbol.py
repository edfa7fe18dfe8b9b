"""What the linearised equations do to short waves: whether they are well posed, and how stiff."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pdesift.core.result import ByTerm, Equation
from pdesift.dynamics.prediction.dynamics import Dynamics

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


def eigenvalues(dynamics: Dynamics, shortness: float) -> np.ndarray:
    """Of the symbol, by direction, place and component, at `shortness` times the grid's limit."""
    steps, size = dynamics.grid.steps, dynamics.components
    places = np.linspace(0, len(dynamics.grid.free) - 1, PLACES).astype(int)
    signs = [s for s in itertools.product((1, 0, -1), repeat=len(steps)) if s > (0,) * len(s)]
    symbols = np.zeros((len(signs), len(dynamics.samples), PLACES, size, size), complex)
    for symbol, direction in zip(symbols, signs, strict=True):
        waves = {
            d: 1j * s * shortness * np.pi / steps[d] for d, s in zip(steps, direction, strict=True)
        }
        for sample, slopes in zip(symbol, dynamics.samples, strict=True):
            for row, column, along, values in slopes:
                sample[:, row, column] += values[places] * math.prod(waves[d] for d in along)
    return np.linalg.eigvals(symbols).reshape(len(symbols), -1, size)


def is_ill_posed(dynamics: Dynamics) -> bool:
    """Whether ever shorter waves grow ever faster, as under backward diffusion."""
    short, shorter = (eigenvalues(dynamics, s).real.max(axis=-1) for s in (2, 4))
    least = max(E_FOLDS / np.ptp(dynamics.times), RATE_SHARE * np.abs(short).max())
    # The mildest unbounded growth, as the square root of the wavenumber, gains a factor of 1.41.
    unbounded = (short > least) & (shorter > 1.3 * short)
    return bool(unbounded.any(axis=0).mean() >= PLACE_SHARE)


def without_negligible_parts(equations: Sequence[Equation]) -> list[Equation]:
    """A fit gives the Schrödinger term i u_xx a slight real part, whose sign is chance."""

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
