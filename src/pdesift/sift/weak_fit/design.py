"""One equation's regression problem, and its rows weighted by the noise under a given model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import prod

import numpy as np

from pdesift.core.terms import Variable
from pdesift.numerics.qr import triangular
from pdesift.sift.candidates import Plan
from pdesift.sift.fluxes import Flux
from pdesift.sift.thresholds import LEAST_MISFIT
from pdesift.sift.weak_fit.noise_propagation import PatchNoise
from pdesift.sift.weak_form.variation import Variation
from pdesift.sift.weak_form.weak_library import WeakLibrary, fluxes

# The noise's influence is smooth, so above this many cells every other one along an axis is enough.
MANY_CELLS = 10_000


@dataclass
class Weighted:
    """Rows scaled so that noise gives each real number unit variance: (row, term, function)."""

    columns: np.ndarray
    target: np.ndarray
    variance: np.ndarray  # of each complex row, before the scaling
    is_real: bool
    model: np.ndarray  # the coefficients for which the noise was propagated
    knows_its_noise: bool  # see `WeakLibrary`
    shrunk: float = 1.0  # the factor on the variances of a model that fits better than they allow

    @property
    def numbers(self) -> int:
        """How many real numbers the rows hold."""
        return 2 * len(self.target)

    @property
    def scale(self) -> np.ndarray:
        """The factor by which each row was multiplied."""
        return np.sqrt(2 / self.variance)

    def power(self, rows: np.ndarray) -> float:
        """The mean square of unscaled rows, in units of the noise's."""
        return float(np.mean((rows.real**2 + rows.imag**2) / self.variance))

    def sum_of_squares(self, rows: np.ndarray) -> float:
        """Of unscaled rows, in units of the noise's variance."""
        return self.power(rows) * self.numbers

    def compress(
        self, terms: Sequence[int] | slice = slice(None), needed: np.ndarray | None = None
    ) -> np.ndarray:
        """The triangular factor of [columns, target], which gives the same fits from fewer rows."""
        return triangular(self.matrix(terms, needed))

    def matrix(
        self, terms: Sequence[int] | slice = slice(None), needed: np.ndarray | None = None
    ) -> np.ndarray:
        """[columns, target], in real numbers for a real field. `needed` is (term, function)."""
        columns, count = self.columns[:, terms], len(self.target)
        columns = columns.reshape(count, -1) if needed is None else columns[:, needed]
        if not self.is_real:
            return np.column_stack([columns, self.target])
        # In LAPACK's order, which saves a copy.
        matrix = np.empty((2 * count, columns.shape[1] + 1), order="F")
        matrix[:count, :-1], matrix[count:, :-1] = columns.real, columns.imag
        matrix[:count, -1], matrix[count:, -1] = self.target.real, self.target.imag
        return matrix


class Design:
    """The columns of a plan's terms, each times the functions of `variation` if there is one.

    A model is an array of coefficients, (term, function).
    """

    def __init__(
        self, library: WeakLibrary, plan: Plan, variation: Variation | None = None
    ) -> None:
        self.library, self.plan, self.variation = library, plan, variation
        self.degrees = variation.degrees.sum(axis=0) if variation else np.zeros(1, int)
        self.functions = len(self.degrees)
        self.is_real = all(patch.is_real for patch in library.patches)
        self.noises = [PatchNoise(patch, (plan.target, *plan.fluxes)) for patch in library.patches]
        index = {flux: position for position, flux in enumerate(fluxes(library.plans))}
        self.target = library.columns[:, index[plan.target]]

        def column(flux: Flux) -> np.ndarray:
            if not variation:
                return library.columns[:, index[flux], None]
            return np.concatenate([variation.integrate(patch, flux) for patch in library.patches])

        self.columns = np.zeros((len(self.target), len(plan.fluxes), self.functions), complex)
        for term, candidate in enumerate(plan.fluxes):
            for flux, weight in candidate.parts:
                self.columns[:, term] += weight * column(flux)
        self.bases = [
            variation.at([noise.at_cells(Variable(name)) for name in variation.ranges])
            if variation
            else np.ones((1, noise.samples.shape[1]))
            for noise in self.noises
        ]
        for patch in library.patches:
            patch.forget()

    @cached_property
    def signal(self) -> float:
        """The field's power over its noise's, on average in the rows."""
        name, patches = self.plan.lhs.name, self.library.patches
        return float(np.concatenate([p.power[name] / p.noise[name] for p in patches]).mean())

    def residual(self, model: np.ndarray) -> np.ndarray:
        return self.target - _combined(self.columns, model)

    def combination(self, model: np.ndarray) -> np.ndarray:
        """The residual's coefficients: 1 for the target, then minus the model's."""
        return np.concatenate([np.eye(1, self.functions), -model])

    @cached_property
    def unmodelled(self) -> Weighted:
        """Weights for when no model is known: as if the noise grew with the second derivatives."""
        parts = []
        for patch, target in zip(
            self.library.patches, self.library.by_patch(self.target), strict=True
        ):
            power = np.abs(target) ** 2 + 1e-300
            sizes = patch.modes**2 + 1.0
            sizes /= (sizes @ power / power.sum())[:, None]
            shape = 1 + sizes[0] ** len(self.plan.lhs.derivative) + sizes[1:].sum(axis=0) ** 2
            parts.append(shape * patch.noise[self.plan.lhs.name])
        nothing = np.zeros(self.columns.shape[1:])
        return self._scaled(self.columns.copy(), self.target, np.concatenate(parts), nothing)

    def _covariances(self, model: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """In each row, the residual's covariance with the target and each column; its variance."""
        combination, pairs = self.combination(model), zip(self.noises, self.bases, strict=True)
        parts = [noise.covariances(combination, basis) for noise, basis in pairs]
        covariances = np.concatenate(parts) if len(parts) > 1 else parts[0]
        variance = _combined(covariances, combination).real
        return covariances, np.maximum(variance, 1e-12 * variance.mean() + 1e-300)

    def row_variances(self, model: np.ndarray) -> np.ndarray:
        return self._covariances(model)[1]

    def weigh(self, model: np.ndarray) -> Weighted:
        """The problem linearised about a model, for the likelihood of the data's noise.

        The columns hold noise too, and it is correlated with the residual's, which biases plain
        least squares. That part of them is taken out, as far as the residual really is noise.
        """
        covariances, variance = self._covariances(model)
        residual = self.residual(model)
        misfit = np.mean(np.abs(residual) ** 2 / variance)
        share = residual / variance * min(1, 1.5 / misfit)
        # A model that fits far better than the noise allows has overstated its own noise.
        shrunk = min(1, max(misfit / LEAST_MISFIT, 1e-12))
        # In place, since varying coefficients make these arrays large.
        columns = covariances[:, 1:] * -share[:, None, None]
        columns += self.columns
        target = residual + _combined(columns, model)
        return replace(self._scaled(columns, target, variance * shrunk, model), shrunk=shrunk)

    def _scaled(
        self, columns: np.ndarray, target: np.ndarray, variance: np.ndarray, model: np.ndarray
    ) -> Weighted:
        """Scales `columns` in place."""
        scale = np.sqrt(2 / variance)
        columns *= scale[:, None, None]
        return Weighted(
            columns, target * scale, variance, self.is_real, model, self.library.knows_its_noise
        )

    def influences(self, model: np.ndarray, weights: np.ndarray) -> Iterator[np.ndarray]:
        """Patch by patch, how unit noise moves weighted sums of the rows: (sum, cell)."""
        return (np.hstack([*each.values()]) for each in self.influences_by_source(model, weights))

    def influences_by_source(self, model: np.ndarray, weights: np.ndarray) -> Iterator[dict]:
        for noise, rows in zip(self.noises, self.library.by_patch(weights), strict=True):
            shape = noise.patch.shape
            step = 2 if prod(shape) > MANY_CELLS else 1
            reach = noise.operator(self.combination(model)[:, 0]).influence(rows, step)
            yield {s: r.reshape(len(r), -1) * step ** (len(shape) / 2) for s, r in reach.items()}


def _combined(columns: np.ndarray, model: np.ndarray) -> np.ndarray:
    """The sum of the columns, (row, term, function), times a model's coefficients."""
    return columns.reshape(len(columns), -1) @ model.ravel()
