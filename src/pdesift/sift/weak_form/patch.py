"""A box of data on an even grid, and its integrals against the chosen test functions.

For a test function phi that vanishes at the box's edges, integration by parts gives

    int phi d^a(f) = (-1)^|a| int d^a(phi) f,

so the outer derivatives of a term are never taken of the noisy data.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import product
from math import prod

import numpy as np

from pdesift.core.algebra import add
from pdesift.core.calculus import partial_derivative
from pdesift.core.terms import Sum, Term, Variable
from pdesift.numerics.arrays import along, apply, cells_inside, part, sample
from pdesift.sift.fluxes import Flux
from pdesift.sift.weak_form.resampling import smooth
from pdesift.sift.weak_form.taper import Taper, difference_matrix, difference_stencils, differences
from pdesift.sift.weak_form.transform import Transform

# Noise with this share of the field's variance biases nothing.
NO_BIAS = 1e-10


@dataclass(eq=False)
class Patch:
    """Each mode gives one row of the regression. Its test function is a taper times a wave."""

    dims: tuple[str, ...]
    spans: Sequence[Sequence[float]]
    axes: Sequence[Taper]
    fields: dict[str, np.ndarray]
    modes: np.ndarray  # (axis, row)
    # Per field: its power near each row, its noise's power there, and the noise's variance.
    power: dict[str, np.ndarray]
    noise: dict[str, np.ndarray]
    variance: dict[str, float]
    # The noise under the signal over that in the quietest modes: 1 for white noise.
    colour: float
    has_jumps: bool
    # For the fields whose noise is uneven: its variance in each cell, over `variance`.
    profile: dict[str, np.ndarray] = field(default_factory=dict)
    scalars: dict[str, float] = field(default_factory=dict)
    _known: dict[Variable | Term, np.ndarray] = field(default_factory=dict, init=False)

    @cached_property
    def shape(self) -> tuple[int, ...]:
        return tuple(axis.length for axis in self.axes)

    @cached_property
    def steps(self) -> list[float]:
        return [
            (stop - start) / (n - 1)
            for (start, stop), n in zip(self.spans, self.shape, strict=True)
        ]

    @cached_property
    def is_real(self) -> bool:
        return not any(np.iscomplexobj(values) for values in self.fields.values())

    @cached_property
    def bands(self) -> list[tuple[int, int]]:
        """The lowest and highest wave number along each axis."""
        return [(int(numbers.min()), int(numbers.max())) for numbers in self.modes]

    @cached_property
    def places(self) -> tuple[np.ndarray, ...]:
        """Where each row lies within the bands."""
        return tuple(self.modes - self.modes.min(axis=1, keepdims=True))

    def coordinate(self, axis: int) -> np.ndarray:
        return np.linspace(self.spans[axis][0], self.spans[axis][1], self.shape[axis])

    def orders(self, derivative: tuple[str, ...]) -> tuple[int, ...]:
        return tuple(map(derivative.count, self.dims))

    @cached_property
    def transform(self) -> Transform:
        return Transform(self.axes, self.steps, self.modes)

    def tests(self, axis: int, order: int) -> np.ndarray:
        return self.axes[axis].tests(order, *self.bands[axis]) / self.steps[axis] ** order

    @cached_property
    def smoothed(self) -> "Patch":
        """The same patch without the noise that lies beyond its modes."""
        fields = self.fields
        for index, (axis, (low, high)) in enumerate(zip(self.axes, self.bands, strict=True)):
            points = 4 * int(0.55 * max(high, -low) * axis.length / axis.period) + 8
            if points < 0.7 * axis.length:
                fields = {name: smooth(values, index, points) for name, values in fields.items()}
        return self._with_fields(fields)

    def _with_fields(self, fields: dict[str, np.ndarray]) -> "Patch":
        if fields is self.fields:
            return self
        other = replace(self, fields=fields)
        other.transform = self.transform
        return other

    def with_rows(self, kept: np.ndarray, louder: np.ndarray | float = 1.0) -> "Patch":
        """Only these rows, with their noise's power multiplied by `louder`."""
        other = replace(
            self,
            modes=self.modes[:, kept],
            power={name: values[kept] for name, values in self.power.items()},
            noise={name: (values * louder)[kept] for name, values in self.noise.items()},
            colour=self.colour * float(np.max(louder)),
        )
        if "smoothed" in vars(self) and other.bands == self.bands:  # Saves time and memory.
            other.smoothed = other._with_fields(self.smoothed.fields)
        return other

    def forget(self) -> None:
        """Free the derivatives and products that were kept for reuse."""
        self._known.clear()

    def variable(self, variable: Variable) -> np.ndarray:
        if variable.name in self.scalars:
            return np.asarray(0.0 if variable.derivative else self.scalars[variable.name])
        if variable.name not in self.fields:
            axis = self.dims.index(variable.name)
            return along(self.coordinate(axis), axis, len(self.dims))
        if variable not in self._known:
            values = self.fields[variable.name]
            for axis, order in enumerate(self.orders(variable.derivative)):
                values = self._differentiate(values, axis, order)
            self._known[variable] = values
        return self._known[variable]

    def variable_at(self, variable: Variable, cells: tuple[np.ndarray, ...]) -> np.ndarray:
        """At a few cells, for which a derivative along one axis needs only their stencils."""
        along_axes = set(variable.derivative)
        if len(along_axes) != 1 or variable.name not in self.fields or variable in self._known:
            return np.broadcast_to(self.variable(variable), self.shape)[cells]
        axis, order = self.dims.index(along_axes.pop()), len(variable.derivative)
        places, weights = difference_stencils(self.shape[axis], order)
        stride, own = prod(self.shape[axis + 1 :]), cells[axis]
        starts = np.ravel_multi_index(cells, self.shape) + (places[own] - own) * stride
        values = self.fields[variable.name].take(starts + stride * np.arange(len(weights))[:, None])
        return np.einsum("sc,sc->c", weights.take(own, 1), values) / self.steps[axis] ** order

    def inside(self, variable: Variable, count: int) -> np.ndarray:
        """Its values at a sample of cells away from the edges."""
        return self.variable_at(variable, cells_inside(self.shape, count))

    def _differentiate(self, values: np.ndarray, axis: int, order: int) -> np.ndarray:
        if not order:
            return values
        values = differences(self.shape[axis], order)(values, axis)
        values *= self.steps[axis] ** -order
        return values

    def evaluate(self, terms: Sum) -> np.ndarray:
        """A sum of terms at every cell."""
        total: np.ndarray | float = 0.0
        for index, (term, coefficient) in enumerate(terms.items()):
            values = self._product(term) if coefficient == 1 else coefficient * self._product(term)
            total = total + values if index else values
        return np.asarray(total) if np.shape(total) == self.shape else np.full(self.shape, total)

    def _product(self, term: Term) -> np.ndarray:
        if term in self._known:
            return self._known[term]
        plain, rest = _split(term)
        if plain.powers and rest.powers:
            return self._product(plain) * rest.evaluate(self.variable)
        values = term.evaluate(self.variable)
        if not rest.powers:
            self._known[term] = values
        return values

    def _unbiased(self, term: Term) -> np.ndarray:
        """The term less the bias of its noise: the mean of (u + e)**3 is u**3 + 3*u*var(e)."""
        if not (hessian := _hessian(term, self._biasing_directions)):
            return self.evaluate({term: 1})
        parts: dict[str, list[tuple[Term, complex]]] = {"": [(term, 1)]}
        for first, second, curvature in hessian:
            covariance = self.variance[first.name]
            pairs = zip(self.orders(first.derivative), self.orders(second.derivative), strict=True)
            for length, step, (a, b) in zip(self.shape, self.steps, pairs, strict=True):
                covariance *= _noise_covariance(length, a, b) / step ** (a + b)
            own = parts.setdefault(first.name if first.name in self.profile else "", [])
            own += [(other, -covariance * c / 2) for other, c in curvature.items()]
        values = self.evaluate(add(parts.pop("")))
        for name, uneven in parts.items():
            values = values + self.profile[name] * self.evaluate(add(uneven))
        return values

    @cached_property
    def directions(self) -> tuple[tuple[str, complex], ...]:
        """The noise's real components, each as a field and a direction in the complex plane."""
        return tuple(
            (name, direction)
            for name, values in self.fields.items()
            for direction in ((0.5**0.5, 0.5**0.5 * 1j) if np.iscomplexobj(values) else (1,))
        )

    @cached_property
    def _biasing_directions(self) -> tuple[tuple[str, complex], ...]:
        spreads = {name: sample(values, 500).var() for name, values in self.fields.items()}
        return tuple(d for d in self.directions if self.variance[d[0]] > NO_BIAS * spreads[d[0]])

    @cached_property
    def _has_offset(self) -> bool:
        return any(abs(v.mean()) > 10 * v.std() for v in map(sample, self.fields.values()))

    def integrate(self, fluxes: Sequence[Flux]) -> np.ndarray:
        """Return the integrals of the fluxes, as (mode, flux)."""
        transform = self.transform
        both = np.empty((len(fluxes), 2 * self.modes.shape[1]), float if self.is_real else complex)
        by_inner: dict[tuple[Term, int], list[int]] = {}
        for index, flux in enumerate(fluxes):
            by_inner.setdefault((flux.inner, flux.outer.count(self.dims[0])), []).append(index)
        for (inner, time_order), indices in by_inner.items():
            values = self._unbiased(inner)
            # A large constant would leave its rounding errors in the derivatives.
            level = values.flat[values.size // 2] if self._has_offset else 0.0
            tests = transform.tests(0, time_order)
            in_time = apply(tests, values - level if level else values, 0)
            for index in indices:
                values, orders = in_time, self.orders(fluxes[index].outer)
                if level and not any(orders):
                    values = values + level * along(tests.sum(axis=1), 0, values.ndim)
                for axis in range(1, len(orders)):
                    values = apply(transform.tests(axis, orders[axis]), values, axis)
                both[index] = transform.mixing @ values.ravel() * transform.scale(orders)
        self.forget()
        real, imaginary = np.split(both.T, 2)
        return real + 1j * imaginary

    def differentiated(self, flux: Flux, axes: Iterable[int]) -> tuple[np.ndarray, list[int]]:
        """The flux's product with its derivatives along these axes taken, and the orders left."""
        values, orders = self._unbiased(flux.inner), list(self.orders(flux.outer))
        for axis in axes:
            values, orders[axis] = self._differentiate(values, axis, orders[axis]), 0
        return values, orders

    def integrate_along(
        self, values: np.ndarray, orders: Sequence[int], axis: int, basis: np.ndarray
    ) -> np.ndarray:
        """Integrate a derivative times each row of `basis`, which is (function, cell of `axis`)."""
        others = [other for other in range(len(self.dims)) if other != axis]
        for other in others:
            values = _project(self.tests(other, orders[other]), values, other)
        values = np.moveaxis(values, axis, -1)
        at_rows = values[tuple(self.places[other] for other in others)]
        return _project(basis, (at_rows * self.tests(axis, 0)[self.places[axis]]).T, 0).T


def _project(tests: np.ndarray, values: np.ndarray, axis: int) -> np.ndarray:
    """`apply`, without making real values complex first."""
    if np.iscomplexobj(values) or not np.iscomplexobj(tests):
        return apply(tests, values, axis)
    both = apply(np.concatenate([tests.real, tests.imag]), values, axis)
    result = part(both, axis, 0, len(tests)).astype(complex)
    result.imag = part(both, axis, len(tests))
    return result


@cache
def _split(term: Term) -> tuple[Term, Term]:
    """The factors without derivatives, which many terms share, and the others."""
    plain = tuple(p for p in term.powers if not any(v.derivative for v in Term((p,)).variables))
    return Term(plain), Term(tuple(p for p in term.powers if p not in plain))


@cache
def _noise_covariance(length: int, first: int, second: int) -> float:
    """The covariance of two derivatives of white noise."""
    return float(
        difference_matrix(length, first)[length // 2]
        @ difference_matrix(length, second)[length // 2]
    )


@cache
def _hessian(
    term: Term, directions: tuple[tuple[str, complex], ...]
) -> list[tuple[Variable, Variable, Sum]]:
    """The term's second derivatives by pairs of variables that share their noise."""
    found = []
    for first, second in product(sorted(term.variables, key=str), repeat=2):
        # Derivatives of odd and of even order are uncorrelated.
        if first.name != second.name or len(first.derivative + second.derivative) % 2:
            continue
        curvature = add(
            (result, a * b)
            for name, direction in directions
            if name == first.name
            for step, a in partial_derivative(term, first, direction).items()
            for result, b in partial_derivative(step, second, direction).items()
        )
        # At a kink, such as that of abs(u), the expansion does not hold.
        if curvature and all(power > 0 for other in curvature for _, power in other.powers):
            found.append((first, second, curvature))
    return found
