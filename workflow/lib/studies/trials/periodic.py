"""Periodic fields from random smooth starts, by the project's simulator or in closed form."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import xarray as xr

from pdesift.dynamics.simulation.simulate import simulate
from pdesift.models.definition import Axis, Model
from workflow.lib.studies.trials.problem import (
    DIMS,
    Problem,
    Terms,
    Truth,
    field_of,
    generator,
    parse_sum,
)


@dataclass(frozen=True)
class Start:
    """A random sum of the waves up to `modes`, which strays from `mean` by at most `size`."""

    modes: float = 4
    size: float = 1.0
    mean: float = 0.0

    def draw(self, rng: np.random.Generator, *shape: int) -> np.ndarray:
        radius = np.sqrt(sum(k**2 for k in np.ix_(*(np.fft.fftfreq(n, 1 / n) for n in shape))))
        kept = (radius > 0) & (radius <= self.modes)
        waves = np.fft.ifftn(np.fft.fftn(rng.standard_normal(shape)) * kept).real
        return self.mean + self.size * waves / np.abs(waves).max()


@dataclass(frozen=True)
class Box:
    """A periodic line, square or cube, and its frames. The solver takes `steps` steps a frame."""

    length: float = 20
    shape: tuple[int, ...] = (256,)
    duration: float = 5
    frames: int = 101
    steps: int = 8

    @property
    def t(self) -> np.ndarray:
        return np.linspace(0, self.duration, self.frames)

    @property
    def x(self) -> np.ndarray:
        return np.linspace(0, self.length, self.shape[0], endpoint=False)

    @property
    def wavenumbers(self) -> np.ndarray:
        """Those of `numpy.fft.rfft` along x."""
        return 2 * np.pi * np.fft.rfftfreq(self.shape[0], self.length / self.shape[0])

    def solve(self, equations: Truth, starts: Mapping[str, np.ndarray]) -> xr.Dataset:
        """The fields, without the attributes in which the simulator describes them."""
        space = {dim: Axis(0, self.length, n) for dim, n in zip(DIMS[1:], self.shape, strict=False)}
        model = Model(
            "A trial",
            {lhs: _multiplied_out(rhs) for lhs, rhs in equations.items()},
            {"t": Axis(0, self.duration, self.frames), **space},
            start=lambda *_: starts,
            step=self.t[1] / self.steps,
        )
        return simulate(model).drop_attrs()


@dataclass(frozen=True)
class Evolution:
    """The case u_t = `rhs`."""

    rhs: Terms | str
    start: Start = Start()
    box: Box = Box()
    vary: str | None = None

    def __call__(self, seed: int) -> Problem:
        truth, start = {"u_t": self.rhs}, self.start.draw(generator(seed), *self.box.shape)
        options = {"vary": self.vary} if self.vary else {}
        return Problem(self.box.solve(truth, {"u": start}).u, truth, options)


def string(terms: Terms, seed: int) -> Problem:
    """u_tt = a sum of linear terms, solved exactly."""
    box, damping = Box(duration=10, frames=201), -terms.get("u_t", 0) / 2
    t, k = box.t[:, None], box.wavenumbers
    stiffness = -sum(c * (1j * k) ** term.count("x") for term, c in terms.items() if term != "u_t")
    motion = np.exp(-damping * t) * np.cos(np.sqrt(stiffness - damping**2 + 0j) * t)
    u = np.fft.irfft(motion * np.fft.rfft(Start(8).draw(generator(seed), *box.shape)))
    return Problem(field_of(u, t, box.x), {"u_tt": terms}, {"lhs": "u_tt"})


def _multiplied_out(rhs: Terms | str) -> Terms:
    return {str(t): c.real for t, c in parse_sum(rhs).items()} if isinstance(rhs, str) else rhs
