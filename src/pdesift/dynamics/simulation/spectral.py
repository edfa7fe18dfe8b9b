"""A set of equations on a periodic grid, as ordinary equations for its Fourier modes."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from pdesift.core.errors import InputError
from pdesift.core.terms import Term, Variable
from pdesift.models.definition import Model, Varying

RightHandSide = Mapping[Term, complex | Varying]


class System:
    """d(modes)/dt = `linear` * modes + `rest(t, modes)`.

    The first axis of the modes runs over the fields, and over the rates `u_t` of second-order
    equations. `linear` holds the stiff part: each row's own derivatives.
    """

    def __init__(self, model: Model, equations: Mapping[Variable, RightHandSide]) -> None:
        self.inputs = model.inputs
        self.times, *axes = model.coordinates().values()
        self.space = dict(zip(list(model.grid)[1:], np.ix_(*axes), strict=True))
        self.shape = tuple(map(len, axes))
        rates = _first_order(equations)
        self.rows = list(rates)
        self.start = self._start(model, rates)
        self._set_transforms(model)

        self.linear = np.zeros(self.forward(self.start).shape, complex)
        self.terms = [self._split(row, terms) for row, terms in enumerate(rates.values())]
        needed = {v for terms in self.terms for term, _ in terms for v in term.variables}
        self.derived = sorted((v for v in needed if self._row(v) is not None), key=str)
        self.sources = np.array([self._row(v) for v in self.derived], int)
        self.symbols = np.array([self._symbol(v) for v in self.derived])
        self.given = needed - set(self.derived)
        for variable in self.given:
            if variable.derivative or variable.name not in {*model.grid, *model.inputs}:
                raise InputError(f"Cannot simulate with {variable}: give it as a model's input.")

    def rest(self, t: float, modes: np.ndarray) -> np.ndarray:
        values = {v: self._given(v.name, t) for v in self.given}
        if self.derived:
            fields = self.backward(self.symbols * modes.take(self.sources, axis=0))
            values.update(zip(self.derived, fields, strict=True))
        total = np.zeros_like(self.start)
        for row, terms in zip(total, self.terms, strict=True):
            for term, c in terms:
                row += (c(t) if callable(c) else c) * term.evaluate(values.__getitem__)
        return self.forward(total)

    def _start(self, model: Model, rates: Mapping[Variable, RightHandSide]) -> np.ndarray:
        if model.start is None:
            raise InputError(f"{model.title} has no start for the spectral solver.")
        start = model.start(*self.space.values(), **model.parameters)
        start = start if isinstance(start, Mapping) else {model.fields[0]: start}
        rows = [start.get(str(v), 0.0) if v.derivative else start[v.name] for v in self.rows]
        samples = [self._sampled(c) for terms in rates.values() for c in terms.values()]
        kind = complex if any(map(np.iscomplexobj, [*rows, *samples])) else float
        return np.array([np.broadcast_to(row, self.shape) for row in rows], kind)

    def _set_transforms(self, model: Model) -> None:
        real = not np.iscomplexobj(self.start)
        fft, axes = np.fft, tuple(range(-len(self.shape), 0))
        self.forward: Callable[[np.ndarray], np.ndarray]
        self.backward: Callable[[np.ndarray], np.ndarray]
        if (
            len(axes) == 1
        ):  # On short arrays the general transforms spend half their time setting up.
            self.forward = fft.rfft if real else fft.fft
            self.backward = partial(fft.irfft if real else fft.ifft, n=self.shape[0])
        else:
            self.forward = partial(fft.rfftn if real else fft.fftn, axes=axes)
            self.backward = partial(fft.irfftn if real else fft.ifftn, s=self.shape, axes=axes)
        waves = [np.rint(fft.fftfreq(n) * n) for n in self.shape]
        if real:
            waves[-1] = np.arange(self.shape[-1] // 2 + 1.0)
        self.waves = dict(zip(self.space, np.meshgrid(*waves, indexing="ij"), strict=True))
        self.grid = model.grid

    def _symbol(self, variable: Variable) -> np.ndarray:
        """What the variable's space derivatives multiply each mode by."""
        symbol: Any = 1.0
        for dim, waves in self.waves.items():
            order, axis = variable.derivative.count(dim), self.grid[dim]
            symbol = symbol * (2j * np.pi * waves / (axis.stop - axis.start)) ** order
            if order % 2:  # The shortest wave has no direction, so no odd derivative.
                symbol[2 * np.abs(waves) == axis.points] = 0
        return symbol

    def _row(self, variable: Variable) -> int | None:
        source = Variable(variable.name, ("t",) * variable.derivative.count("t"))
        return self.rows.index(source) if source in self.rows else None

    def _split(self, row: int, terms: RightHandSide) -> list[tuple[Term, Any]]:
        """Add the row's own derivatives to `linear`, and return the other terms."""
        others: list[tuple[Term, Any]] = []
        for term, c in terms.items():
            samples, middle = self._sampled(c), 0.0
            for variable in term.variables:
                if term == Term.of(variable) and self._row(variable) == row:
                    # The middle of a varying coefficient's range leaves the least stiff rest.
                    middle = (np.min(samples) + np.max(samples)) / 2
                    self.linear[row] += middle * self._symbol(variable)
            if isinstance(c, Varying) and c.along == "t":
                others.append((term, lambda t, f=c.values, m=middle: f(t) - m))
            elif np.any(samples - middle):
                others.append((term, samples - middle))
        return others

    def _sampled(self, c: complex | Varying) -> Any:
        if not isinstance(c, Varying):
            return c
        return c.values(self.times if c.along == "t" else self.space[c.along])

    def _given(self, name: str, t: float) -> Any:
        if name in self.inputs:
            return self.inputs[name](t, *self.space.values())
        return t if name == "t" else self.space[name]

    def fields(self, states: np.ndarray) -> dict[str, np.ndarray]:
        """The fields by name, from an integrator's array of (time, row, space...)."""
        return {v.name: states[:, i] for i, v in enumerate(self.rows) if not v.derivative}


def _first_order(equations: Mapping[Variable, RightHandSide]) -> dict[Variable, RightHandSide]:
    """Each state variable's rate; `u_tt = f` becomes the pair `(u)_t = u_t`, `(u_t)_t = f`."""
    rates: dict[Variable, RightHandSide] = {}
    for lhs, terms in equations.items():
        state = Variable(lhs.name, lhs.derivative[1:])
        if state.derivative:
            rates[Variable(lhs.name)] = {Term.of(state): 1.0}
        rates[state] = terms
    return rates
