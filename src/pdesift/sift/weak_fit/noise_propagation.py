"""How noise in the data reaches the rows of the weak form.

To first order, noise e in a field changes a column by the integral of the test function times a
sum of derivatives of g*e, where each g is a function of the data: for (u**2)_x, g is 2*u. One
such derivative of one real noise is a *channel*.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import product
from math import comb, prod

import numpy as np

from pdesift.core.algebra import add
from pdesift.core.calculus import partial_derivative, total_derivative
from pdesift.core.terms import Term, Variable
from pdesift.numerics.arrays import scattered
from pdesift.sift.fluxes import Candidate, Flux
from pdesift.sift.weak_fit.noise_operator import Channel, NoiseOperator, Source
from pdesift.sift.weak_form.patch import Patch

# The mean of a product of two g is taken over this many cells.
SAMPLES = 1000
# Enough for the channels of a short equation. Those of a long one would fill the memory.
KEPT_GAINS = 8


@dataclass(frozen=True)
class _Table:
    """g, for each flux and channel, as a combination of terms."""

    channels: list[Channel]
    terms: list[Term]
    weights: np.ndarray  # (flux, channel, term)


@lru_cache(maxsize=32)
def _table(
    fluxes: tuple[Candidate, ...], sources: tuple[Source, ...], dims: tuple[str, ...]
) -> _Table:
    entries = [
        [
            (c, t, w * weight)
            for flux, weight in each.parts
            for c, t, w in _channels(flux, sources, dims)
        ]
        for each in fluxes
    ]
    channels = {c: i for i, c in enumerate(dict.fromkeys(c for e in entries for c, _, _ in e))}
    terms = {t: i for i, t in enumerate(dict.fromkeys(t for e in entries for _, t, _ in e))}
    weights = np.zeros((len(fluxes), len(channels), len(terms)), complex)
    for index, entry in enumerate(entries):
        for channel, term, coefficient in entry:
            weights[index, channels[channel], terms[term]] += coefficient
    return _Table(
        list(channels), list(terms), weights if weights.imag.any() else weights.real.copy()
    )


@cache
def _channels(
    flux: Flux, sources: tuple[Source, ...], dims: tuple[str, ...]
) -> list[tuple[Channel, Term, complex]]:
    """By Leibniz's rule, a*e_xx is (a*e)_xx - 2*(a_x*e)_x + a_xx*e, and so on."""
    found = []
    for variable, source in product(sorted(flux.inner.variables, key=str), sources):
        if variable.name != source[0]:
            continue
        orders = [variable.derivative.count(dim) for dim in dims]
        for moved in product(*(range(order + 1) for order in orders)):
            factor = prod(
                (-1) ** m * comb(order, m) for order, m in zip(orders, moved, strict=True)
            )
            inside = tuple(dim for dim, m in zip(dims, moved, strict=True) for _ in range(m))
            outside = tuple(
                flux.outer.count(d) + o - m for d, o, m in zip(dims, orders, moved, strict=True)
            )
            for step, a in partial_derivative(flux.inner, variable, source[1]).items():
                for term, b in total_derivative(step, inside, dims).items():
                    found.append(((source, outside), term, factor * a * b))
    return found


class PatchNoise:
    """The noise of the residual, sum over j of combination[j] * flux[j], in one patch."""

    def __init__(self, patch: Patch, fluxes: Sequence[Candidate]) -> None:
        # Noise in g would count as if it were signal, most of all in high derivatives.
        self.patch = patch = patch.smoothed
        self.table = _table(tuple(fluxes), patch.directions, patch.dims)
        cells = scattered(prod(patch.shape), SAMPLES)
        self.cells = np.unravel_index(cells, patch.shape)
        weight = prod(axis.taper[cell] for axis, cell in zip(patch.axes, self.cells, strict=True))
        weight = weight / np.linalg.norm(weight)
        at_cells = cache(self.at_cells)
        with np.errstate(all="ignore"):
            samples = np.array([term.evaluate(at_cells) * weight for term in self.table.terms])
        self.samples = np.where(np.isfinite(samples), samples, 0)
        self._gains: dict[int, np.ndarray] = {}
        patch.forget()

    def at_cells(self, variable: Variable) -> np.ndarray:
        return self.patch.variable_at(variable, self.cells)

    @cached_property
    def _overlaps(self) -> list[np.ndarray]:
        """Per axis, the inner products of the test functions' derivatives: (order, order, mode)."""
        patch, overlaps = self.patch, []
        for axis, highest in enumerate(patch.transform.highest):
            order = max(orders[axis] for _, orders in self.table.channels)
            scales = patch.steps[axis] ** -np.arange(order + 1.0)
            own = patch.axes[axis].overlaps(order, highest) * np.outer(scales, scales)[..., None]
            overlaps.append(own)
        return overlaps

    def gain(self, channel: int) -> np.ndarray:
        """The covariance of every channel with this one if all g were 1: (channel, row)."""
        if channel in self._gains:
            return self._gains[channel]
        source, orders = self.table.channels[channel]
        same = np.array([other == source for other, _ in self.table.channels])
        gain: np.ndarray = same[:, None] * self.patch.noise[source[0]]
        for axis, overlap in enumerate(self._overlaps):
            own = overlap[[o[axis] for _, o in self.table.channels], orders[axis]]
            gain = gain * own.take(self.patch.modes[axis], axis=1)
        if len(self._gains) < KEPT_GAINS:
            self._gains[channel] = gain
        return gain

    def covariances(self, combination: np.ndarray, basis: np.ndarray) -> np.ndarray:
        """Each column's covariance with the residual in each row: (row, flux, function).

        `combination` is (flux, function), and `basis` holds the functions at `cells`.
        """
        weights, used = self.table.weights, np.flatnonzero(combination.any(axis=1))
        own = np.einsum("fb,fct->cbt", combination[used], weights[used])
        channels = np.flatnonzero(own.any(axis=(1, 2))).tolist()
        # The residual's g in each of its channels.
        residuals = (own[channels] @ self.samples * basis).sum(axis=1).conj()
        moments = []
        for channel, residual in zip(channels, residuals, strict=True):
            if (name := self.table.channels[channel][0][0]) in self.patch.profile:
                residual = residual * self.patch.profile[name][self.cells]
            each = weights @ (self.samples @ (basis * residual).T)
            moments.append(each.swapaxes(0, 1).reshape(each.shape[1], -1))
        gains = np.concatenate([self.gain(channel) for channel in channels])
        return (gains.T @ np.concatenate(moments)).reshape(-1, *combination.shape)

    def operator(self, combination: np.ndarray) -> NoiseOperator:
        """For constant coefficients: the linear map from the cells' noise to the rows'."""
        patch, table, factors = self.patch, self.table, {}
        rows = combination @ table.weights.reshape(len(combination), -1)
        rows = rows.reshape(table.weights.shape[1:])
        for index in np.flatnonzero(rows.any(axis=1)):
            channel, row = table.channels[index], rows[index]
            terms = add((table.terms[i], row[i]) for i in np.flatnonzero(row))
            with np.errstate(all="ignore"):
                g = np.asarray(terms[Term()]) if set(terms) == {Term()} else patch.evaluate(terms)
            if (name := channel[0][0]) in patch.profile:
                g = g * np.sqrt(patch.profile[name])
            factors[channel] = np.where(np.isfinite(g), g, 0)
        patch.forget()
        return NoiseOperator.of(patch, factors)
