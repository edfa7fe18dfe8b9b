"""The linear map from the noise in a patch's cells to that in its rows, and its transpose."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pdesift.numerics.arrays import apply
from pdesift.sift.weak_form.patch import Patch

# A real noise: a field, and a direction in the complex plane.
Source = tuple[str, complex]
# A source, and the orders of a derivative of it.
Channel = tuple[Source, tuple[int, ...]]


class _Route(NamedTuple):
    """Noise is multiplied by `factor`, if there is one, and taken against these test functions."""

    source: Source
    factor: np.ndarray | None
    tests: list[np.ndarray]


@dataclass
class NoiseOperator:
    patch: Patch
    routes: list[_Route]

    @staticmethod
    def of(patch: Patch, factors: Mapping[Channel, np.ndarray]) -> "NoiseOperator":
        """Constant factors go into the last axis's tests, where most of them can be added up."""
        transform, routes, constant = patch.transform, [], dict[Channel, _Route]()
        for (source, orders), factor in factors.items():
            tests = [transform.tests(axis, order) for axis, order in enumerate(orders)]
            factor = factor * transform.scale(orders)
            if factor.ndim:
                routes.append(_Route(source, factor, tests))
                continue
            tests[-1] = tests[-1] * factor
            if (key := (source, orders[:-1])) in constant:
                tests[-1] = tests[-1] + constant[key].tests[-1]
            constant[key] = _Route(source, None, tests)
        return NoiseOperator(patch, [*routes, *constant.values()])

    @property
    def sources(self) -> list[Source]:
        return list(dict.fromkeys(route.source for route in self.routes))

    def single(self, source: Source, gain: float) -> "NoiseOperator":
        """One source's routes in single precision. `gain` must bring them near 1."""

        def lower(route: _Route) -> _Route:
            last, factor = route.tests[-1], route.factor
            tests = [*route.tests[:-1], last * gain if factor is None else last]
            factor = None if factor is None else (factor * gain).astype(np.float32)
            return _Route(source, factor, [each.astype(np.float32) for each in tests])

        return NoiseOperator(self.patch, [lower(r) for r in self.routes if r.source == source])

    def influence(self, weights: np.ndarray, step: int = 1) -> dict[Source, np.ndarray]:
        """How unit noise in every `step`-th cell moves weighted sums of the rows: (sum, cells).

        `weights` is (row, sum). For real fields, the sums' real parts are meant.
        """
        patch, reach = self.patch, {}
        for source in self.sources:
            own = weights * np.sqrt(patch.noise[source[0]])[:, None]
            reach[source] = self.to_cells(source, patch.transform.spread(own, patch.is_real), step)
        return reach

    def to_cells(self, source: Source, waves: np.ndarray, step: int = 1) -> np.ndarray:
        """The transpose of `to_waves`."""
        total = None
        for _, factor, tests in (route for route in self.routes if route.source == source):
            values = waves
            for axis, own in enumerate(tests, start=1):
                values = apply(own[:, ::step].T, values, axis)
            if factor is not None:
                values = values * factor[(slice(None, None, step),) * factor.ndim]
            total = values if total is None else total + values
        return np.asarray(total)

    def of_lines(self, pattern: np.ndarray, axis: int) -> np.ndarray:
        """The rows, (row, place), if the noise is `pattern` at only one place along an axis."""
        parts = []
        for _, factor, tests in self.routes:
            values = pattern if factor is None else pattern * factor
            for other, own in enumerate(tests):
                values = values if other == axis else apply(own, values, other)
            values = np.moveaxis(values, axis, -1)[..., None, :] * tests[axis]
            parts.append(np.moveaxis(values, -2, axis).reshape(-1, pattern.shape[axis]))
        return self.patch.transform.rows(np.sum(parts, axis=0))

    def to_waves(self, source: Source, noise: np.ndarray) -> np.ndarray:
        """From some samples of one source, (sample, cells), to their sums against the waves."""
        total = None
        for _, factor, tests in (route for route in self.routes if route.source == source):
            values = noise if factor is None else noise * factor
            for axis, own in enumerate(tests, start=1):
                values = apply(own, values, axis)
            total = values if total is None else total + values
        return np.asarray(total)
