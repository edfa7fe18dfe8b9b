"""Von Neumann analysis: whether linearised equations are well posed, and how stiff.

With its coefficients frozen at one place, the system multiplies a wave exp(i k x) by the matrix
sum_a J_a (i k)^a, its symbol, where J_a is the rates' sensitivity to the space derivative a. The
real parts of the symbol's eigenvalues are the wave's growth rates.
"""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

# Growth matters if it reaches this many e-folds within the duration...
E_FOLDS = 10.0
# ...at this share of the places...
PLACE_SHARE = 0.05
# ...and is this share of the fastest growth or decay anywhere. Less is noise about a zero
# coefficient, as where a diffusivity u vanishes.
RATE_SHARE = 0.05


@dataclass
class Symbol:
    """Each entry of J has its row, its column, its derivative, and its value at some places."""

    entries: Sequence[tuple[int, int, tuple[str, ...], np.ndarray]]
    size: int
    places: int
    steps: Mapping[str, float]

    def eigenvalues(self, multiple: float) -> np.ndarray:
        """As (direction, place, component), at a multiple of the steps' Nyquist wavenumber."""
        signs = itertools.product((1, 0, -1), repeat=len(self.steps))
        directions = [s for s in signs if s > (0,) * len(s)]
        symbols = np.zeros((len(directions), self.places, self.size, self.size), complex)
        for symbol, direction in zip(symbols, directions, strict=True):
            pairs = zip(self.steps.items(), direction, strict=True)
            waves = {dim: 1j * sign * multiple * np.pi / step for (dim, step), sign in pairs}
            for row, column, along, values in self.entries:
                symbol[:, row, column] += values * math.prod(waves[dim] for dim in along)
        return symbols[..., 0] if self.size == 1 else np.linalg.eigvals(symbols)

    def is_ill_posed(self, duration: float) -> bool:
        """Whether ever shorter waves grow ever faster, as under backward diffusion."""
        short, shorter = (self.eigenvalues(s).real.max(axis=-1) for s in (2, 4))
        least = max(E_FOLDS / duration, RATE_SHARE * np.abs(short).max())
        # The mildest unbounded growth, as the root of the wavenumber, gains a factor of 1.41.
        unbounded = (short > least) & (shorter > 1.3 * short)
        return bool(unbounded.any(axis=0).mean() >= PLACE_SHARE)
