"""The Fourier pseudo-spectral discretisation, for a periodic grid.

    dv/dt = L v + N(t, v),

where v holds the Fourier modes of the state. A derivative multiplies mode k by (i k)^order, and
products are formed on the grid. L is diagonal and holds the stiff part: the terms in which a state
variable, or one of its space derivatives, drives itself linearly.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from pdesift.core.errors import InputError
from pdesift.core.terms import Term, Variable
from pdesift.dynamics.system import FirstOrderSystem, RightHandSide


class Spectral:
    """d(modes)/dt = `linear` * modes + `nonlinear(t, modes)`, from `start` over `times`.

    The system's positions are an open mesh, as from `np.ix_`, and `periods` are the lengths of its
    axes. `start` is (state variable, space...). `inputs` are functions of (t, x, ...).
    """

    def __init__(
        self,
        system: FirstOrderSystem,
        periods: Mapping[str, float],
        start: np.ndarray,
        times: np.ndarray,
        inputs: Mapping[str, Callable[..., Any]],
    ) -> None:
        self.system, self.periods, self.times = system, periods, times
        is_complex = np.iscomplexobj(start) or system.has_complex_coefficients(times)
        self.start = start.astype(complex if is_complex else float)
        self.forward, self.backward = _transforms(start.shape[1:], is_complex)
        self._mode_numbers = _mode_numbers(start.shape[1:], is_complex)

        self.linear = np.zeros(self.forward(self.start).shape, complex)
        remainders = [self._take_linear_part(*pair) for pair in enumerate(system.right_sides)]
        self._remainder = replace(system, right_sides=remainders)
        needed = self._remainder.derivatives
        self._derived = {v: d for v, d in needed.items() if d.of in system.state}
        self._rows = np.array([system.state.index(d.of) for d in self._derived.values()], int)
        self._symbols = np.array([self._symbol(d.along) for d in self._derived.values()])
        self._inputs: dict[Variable, Callable[..., Any]] = {}
        for variable in (v for v in needed if v not in self._derived):
            if variable.derivative or variable.name not in inputs:
                raise InputError(f"Cannot simulate with {variable}: give it as a model's input.")
            self._inputs[variable] = inputs[variable.name]

    def nonlinear(self, t: float, modes: np.ndarray) -> np.ndarray:
        """Return the modes of all terms that `linear` leaves out."""
        values = {v: given(t, *self.system.positions.values()) for v, given in self._inputs.items()}
        if self._derived:
            fields = self.backward(self._symbols * modes.take(self._rows, axis=0))
            values.update(zip(self._derived, fields, strict=True))
        return self.forward(self._remainder.rates(t, values, self.start))

    def _symbol(self, along: tuple[str, ...]) -> np.ndarray:
        """Return what a space derivative multiplies each mode by."""
        symbol: Any = 1.0
        axes = zip(self.periods.items(), self._mode_numbers, self.start.shape[1:], strict=True)
        for (dim, period), numbers, points in axes:
            order = along.count(dim)
            symbol = symbol * (2j * np.pi * numbers / period) ** order
            if order % 2:  # The Nyquist mode has no direction, so it has no odd derivative.
                symbol[2 * np.abs(numbers) == points] = 0
        return symbol

    def _take_linear_part(self, row: int, terms: RightHandSide) -> RightHandSide:
        """Add the row's linear terms in its own variable to `linear`, and return what remains."""
        own = {
            Term.of(variable): derivative.along
            for variable, derivative in self.system.derivatives.items()
            if derivative.of == self.system.state[row]
        }
        remainder: dict[Term, Any] = {}
        for term, c in terms.items():
            samples, centre = c(self.times) if callable(c) else c, 0.0
            if term in own:
                # The centre of a varying coefficient's range leaves the least stiff remainder.
                centre = (np.min(samples) + np.max(samples)) / 2
                self.linear[row] += centre * self._symbol(own[term])
            if callable(c):
                remainder[term] = lambda t, c=c, centre=centre: c(t) - centre
            elif np.any(samples - centre):
                remainder[term] = samples - centre
        return remainder


def _transforms(shape: tuple[int, ...], is_complex: bool) -> tuple[Callable, Callable]:
    """Return the Fourier transform over the last axes, and its inverse."""
    fft, axes = np.fft, tuple(range(-len(shape), 0))
    if len(shape) == 1:
        # On short arrays the general transforms spend half their time setting up.
        return (fft.fft, fft.ifft) if is_complex else (fft.rfft, partial(fft.irfft, n=shape[0]))
    if is_complex:
        return partial(fft.fftn, axes=axes), partial(fft.ifftn, axes=axes)
    return partial(fft.rfftn, axes=axes), partial(fft.irfftn, s=shape, axes=axes)


def _mode_numbers(shape: tuple[int, ...], is_complex: bool) -> tuple[np.ndarray, ...]:
    """Return, for each axis, the number of waves that every mode has along it."""
    numbers = [np.rint(np.fft.fftfreq(n) * n) for n in shape]
    if not is_complex:
        numbers[-1] = np.arange(shape[-1] // 2 + 1.0)
    return np.meshgrid(*numbers, indexing="ij")
