"""Sequential threshold ridge regression, on single coefficients (STRidge) or groups (SGTR)."""

from collections.abc import Iterator

import numpy as np

from pdesift.classic.least_squares.normal_equations import NormalEquations, Support
from pdesift.core.settings import check_flags, check_numbers

THRESHOLD_COUNT = 50
# The range of the sweep, in lengths of the target.
THRESHOLD_RANGE = (1e-3, 3.0)
# A rising threshold drops this share of the terms at a time, or one term.
DROPPED_SHARE = 0.08


class ThresholdRidge:
    """Algorithm 1 of the PDE-FIND supplement: fit, drop the small terms, and fit again.

    With `normalize`, the ridge acts on unit columns and a term's size is the length of its part of
    the fit, as a share of the target's. Otherwise both act on coefficients in the data's units.
    """

    def __init__(self, system: NormalEquations, ridge: float, normalize: bool = True) -> None:
        check_numbers(ridge=ridge, or_equal=True)
        check_flags(normalize=normalize)
        self.system, self.normalize = system, normalize
        self.ridge = ridge if normalize else ridge / system.column_norms**2
        self.everything = tuple(range(system.size))
        # Nearby thresholds pass through the same sets of terms.
        self._sizes: dict[Support, np.ndarray] = {}

    def support(self, threshold: float) -> Support:
        """Return the terms that survive this threshold."""
        support = self.everything
        while support:
            sized = zip(support, self.sizes(support), strict=True)
            kept = tuple(i for i, size in sized if size >= threshold or i in self.system.forced)
            if kept == support:
                break
            support = kept
        return support

    def sweep(self) -> list[Support]:
        """Return the survivors of many log-spaced thresholds, and of one that keeps rising."""
        low, high = THRESHOLD_RANGE
        if not self.normalize:
            sizes = self.sizes(self.everything)
            high = sizes.max() or 1.0
            low = max(sizes.min(), 1e-12 * high)
        return [*map(self.support, np.geomspace(low, high, THRESHOLD_COUNT)), *self._rising()]

    def _rising(self) -> Iterator[Support]:
        """Drop only the smallest terms before each refit.

        Where columns are nearly dependent, a true term can look small in the first fit, and a
        fixed threshold loses it for good.
        """
        support = self.everything
        while len(support) > max(len(self.system.forced), 1):
            by_size = (support[place] for place in np.argsort(self.sizes(support)))
            free = [index for index in by_size if index not in self.system.forced]
            dropped = set(free[: max(int(DROPPED_SHARE * len(free)), 1)])
            yield (support := tuple(index for index in support if index not in dropped))

    def sizes(self, support: Support) -> np.ndarray:
        if support not in self._sizes:
            weights = self.system.weights(support, self.ridge)
            if self.normalize:
                self._sizes[support] = self.system.contributions(support, weights)
            else:
                coefficients = self.system.coefficients(support, weights)
                self._sizes[support] = np.sqrt(np.mean(np.abs(coefficients) ** 2, axis=0))
        return self._sizes[support]
