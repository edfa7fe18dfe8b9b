"""Each sensor may read b + (1 + g) u. The joint fit integrates b and g out, as random effects.

Scaled to unit variance they are numbers w, which add Z w to the samples and cost |w|^2.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.linalg import solve_triangular

from pdesift.sift.joint_fit.samples import Samples

# A sensor is a place with so many samples of a field. More sensors than this take too long.
LEAST_SAMPLES, MOST_SENSORS = 8, 60
# The standard deviation of offsets, as a share of the field's spread, and of gains: that to start
# from, and its bounds.
FIRST_SIZE, SIZES = 0.03, (1e-5, 0.5)
ITERATIONS = 30


@dataclass(frozen=True)
class Sensors:
    # (sample, number): the effects of unit offsets and gains, over the samples' errors.
    effects: sparse.csr_array
    # For each number: twice the index of its field, and one more for a gain.
    kinds: np.ndarray
    # (field, 2): the standard deviations of offsets and of gains.
    sizes: np.ndarray
    # While fitting, a gain that all sensors share could stand in for the field itself.
    share_a_gain: bool = False

    @staticmethod
    def of(samples: Samples, smoothed: np.ndarray) -> "Sensors | None":
        """None unless most samples come from a few places. `smoothed` is in units of errors."""
        keys = np.vstack([samples.field, samples.points[1:]])
        _, first, own, counts = np.unique(
            keys, axis=1, return_index=True, return_inverse=True, return_counts=True
        )
        kept = np.flatnonzero(counts >= LEAST_SAMPLES)
        if len(kept) > MOST_SENSORS or counts[kept].sum() < len(samples) / 2:
            return None
        where = (np.arange(len(samples)), own.ravel())
        levels = smoothed * samples.errors - samples.centres[samples.field]
        parts = (samples.spreads[samples.field], levels)
        effects = [sparse.csc_array((part / samples.errors, where))[:, kept] for part in parts]
        kinds = 2 * samples.field[first[kept]]
        sizes = np.full((len(samples.fields), 2), FIRST_SIZE)
        return Sensors(sparse.hstack(effects, "csr"), np.r_[kinds, kinds + 1], sizes)

    @cached_property
    def mixing(self) -> np.ndarray:
        """From the numbers w to the offsets and gains."""
        alike = (self.kinds == self.kinds[:, None]) & (self.kinds % 2 == 1)
        means = alike / alike.sum(axis=0).clip(1) * (not self.share_a_gain)
        return np.asarray((np.eye(len(self.kinds)) - means) * self.sizes.ravel()[self.kinds])

    def resized(self, information: np.ndarray, pull: np.ndarray) -> tuple["Sensors", float]:
        """With the most likely sizes, and by how much these lower the deviance from no errors.

        Once the field is integrated out, the samples add w' information w - 2 pull' w to it.
        """
        sizes = first = self.sizes.ravel()
        for _ in range(ITERATIONS):
            scales = (sizes / first)[self.kinds]
            covariance = np.linalg.inv(np.eye(len(pull)) + scales * information * scales[:, None])
            numbers = covariance @ (scales * pull)
            gain = numbers @ (scales * pull) + np.linalg.slogdet(covariance)[1]
            squares, told = (
                np.bincount(self.kinds, each, len(sizes))
                for each in (numbers**2, 1 - covariance.diagonal())
            )
            sizes = (sizes * np.sqrt(squares / told.clip(1e-12))).clip(*SIZES)
        return replace(self, sizes=sizes.reshape(-1, 2)), float(gain)


class Calibration:
    """The best numbers w for any residuals, under given weights W of the samples."""

    def __init__(self, sensors: Sensors, design: sparse.csr_array, weights: np.ndarray) -> None:
        self.sensors, weighted = sensors, sensors.effects.multiply(weights[:, None]).tocsr()
        gram = sensors.mixing.T @ (sensors.effects.T @ weighted).toarray() @ sensors.mixing
        self.root = np.linalg.cholesky(np.eye(len(gram)) + gram)
        self._inverse = solve_triangular(self.root, np.eye(len(gram)), lower=True)
        self._whitening, self._weighted = self._inverse @ sensors.mixing.T, weighted
        # U, where U U' is what the free numbers take from the curvature B' W B of the spline.
        self.columns = (design.T @ weighted).toarray() @ self._whitening.T

    def numbers(self, residuals: np.ndarray) -> np.ndarray:
        return np.asarray(self._inverse.T @ (self._whitening @ (self._weighted.T @ residuals)))

    def effect(self, numbers: np.ndarray) -> np.ndarray:
        return np.asarray(self.sensors.effects @ (self.sensors.mixing @ numbers))

    def log_determinant(self) -> float:
        return 2 * float(np.log(self.root.diagonal()).sum())
