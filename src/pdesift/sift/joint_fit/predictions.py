"""Each sample against what the others predict: how large the noise is, and which are outliers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from pdesift.numerics.arrays import NORMAL_MEDIAN
from pdesift.sift.joint_fit.growing_noise import growing_noise
from pdesift.sift.joint_fit.samples import Samples

# The expected share of good samples among those that are rejected (Benjamini and Hochberg 1995).
FALSE_DISCOVERY_RATE = 0.03
# In standard deviations. A wrong equation must not be able to call its own misses outliers.
FAR_OUT = 6.0
# Where a field is most active, its predictions may have this many times their nominal variance.
LOCAL_ACTIVITY = 9.0


@dataclass
class Predictions:
    samples: Samples
    # The samples that the predictions rest on.
    used: np.ndarray
    # In units of the samples' errors; and each prediction's variance over that of the noise.
    misses: np.ndarray
    uncertainty: np.ndarray

    @cached_property
    def scores(self) -> np.ndarray:
        return np.abs(self.misses) / np.sqrt(1 + self.uncertainty)

    @cached_property
    def lenient_scores(self) -> np.ndarray:
        return np.abs(self.misses) / np.sqrt(1 + LOCAL_ACTIVITY * self.uncertainty)

    @cached_property
    def scales(self) -> np.ndarray:
        """Each field's usual noise."""
        fields = (self.used & (self.samples.field == i) for i in range(len(self.samples.fields)))
        medians = np.array([np.median(self.scores[own]) for own in fields])
        return np.maximum(medians / NORMAL_MEDIAN, self.samples.least_variances**0.5)

    def growing_noise(self, field: int) -> np.ndarray | None:
        """That of a field's samples, in units of their errors."""
        samples, own = self.samples, self.samples.field == field
        levels = samples.values - self.misses * samples.errors
        return growing_noise(levels[own], self.scores[own], self.scales[field])

    def inliers(self, plausible: np.ndarray | bool = False) -> np.ndarray:
        """Those that are `plausible` on other grounds are rejected only if they are far out."""
        scores = self.lenient_scores.copy()
        for field, scale in enumerate(self.scales):
            growing = self.growing_noise(field)
            scores[self.samples.field == field] /= scale if growing is None else growing
        chances = 2 * special.ndtr(-scores)
        ordered = np.sort(chances)
        limits = FALSE_DISCOVERY_RATE * np.arange(1, len(ordered) + 1) / len(ordered)
        rejected = chances <= ordered[ordered <= limits].max(initial=-1)
        return ~rejected | (plausible & (scores < FAR_OUT))
