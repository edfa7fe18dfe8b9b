"""The functions that a varying coefficient is made of: products of Legendre polynomials."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
from numpy.polynomial.legendre import legvander

from pdesift.core.terms import Term, Variable
from pdesift.numerics.arrays import along
from pdesift.sift.fluxes import Flux
from pdesift.sift.weak_form.patch import Patch


@dataclass
class Variation:
    """The functions are in order of their total degree, so the first few are the smoothest."""

    # For each axis or field that they depend on, its least and its largest value.
    ranges: dict[str, tuple[float, float]]
    degree: int

    @staticmethod
    def over(patches: Sequence[Patch], names: Sequence[str], degree: int) -> "Variation":
        values = {n: [patch.smoothed.variable(Variable(n)) for patch in patches] for n in names}
        ranges = {n: (min(map(np.min, own)), max(map(np.max, own))) for n, own in values.items()}
        return Variation(ranges, degree)

    @cached_property
    def degrees(self) -> np.ndarray:
        """(name, function)."""
        every = product(range(self.degree + 1), repeat=len(self.ranges))
        return np.array(sorted((each for each in every if sum(each) <= self.degree), key=sum)).T

    def __len__(self) -> int:
        return self.degrees.shape[1]

    def at(self, points: Sequence[np.ndarray]) -> np.ndarray:
        """(function, point), from the points' values of each name."""
        factors = zip(self.ranges, points, self.degrees, strict=True)
        return np.prod([self._polynomials(name, at)[own] for name, at, own in factors], axis=0)

    def _polynomials(self, name: str, values: np.ndarray) -> np.ndarray:
        low, high = self.ranges[name]
        return np.moveaxis(legvander(2 * (values - low) / (high - low) - 1, self.degree), -1, 0)

    def of_field(self, patch: Patch, factor: Term, outer: tuple[str, ...]) -> np.ndarray:
        """A derivative of `factor` times each function of a field: (mode, function)."""
        (name,) = self.ranges
        values = self._polynomials(name, patch.fields[name]) * factor.evaluate(patch.variable)
        return patch.transform.analyse(values, patch.orders(outer))

    def integrate(self, patch: Patch, flux: Flux) -> np.ndarray:
        """The flux times each function: (mode, function)."""
        *others, last = self.ranges
        varying = [patch.dims.index(name) for name in self.ranges if name in patch.dims]
        values, orders = patch.differentiated(flux, varying or range(len(patch.dims)))
        if not varying:
            # Noise in the functions would be correlated with that in the flux.
            field = patch.smoothed.fields[last]
            return patch.transform.analyse(self._polynomials(last, field) * values, orders)
        basis = self._polynomials(last, patch.coordinate(varying[-1]))
        if not others:
            return patch.integrate_along(values, orders, varying[-1], basis)
        columns = np.empty((patch.modes.shape[1], len(self)), complex)
        for degree, line in enumerate(self._polynomials(others[0], patch.coordinate(varying[0]))):
            weighted, own = values * along(line, varying[0], values.ndim), self.degrees[0] == degree
            columns[:, own] = patch.integrate_along(
                weighted, orders, varying[1], basis[: own.sum()]
            )
        return columns
