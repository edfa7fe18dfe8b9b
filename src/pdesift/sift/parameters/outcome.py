"""What an estimator reports of a given equation."""

from dataclasses import dataclass

import numpy as np

from pdesift.core.result import Result
from pdesift.sift.verdict.status import Findings


@dataclass
class Outcome:
    # All that the result says of the data. It has no equations yet.
    result: Result
    values: np.ndarray
    covariance: np.ndarray
    # The size at which each parameter's term would be as large as the left-hand side.
    scales: np.ndarray
    # Per equation.
    explained: np.ndarray
    findings: list[Findings]


# What the data leaves open gets a standard error of this many times the parameter's size.
UNBOUNDED = 1e4


def covariance_from(information: np.ndarray, values: np.ndarray, scales: np.ndarray) -> np.ndarray:
    """The inverse, which stays finite where the data determines only a combination."""
    floor = np.maximum(
        (UNBOUNDED * np.maximum(abs(values), scales)) ** -2.0, 1e-13 * information.diagonal()
    )
    norms = np.sqrt(information.diagonal() + floor)
    scaled = (information + np.diag(floor)) / norms / norms[:, None]
    return np.linalg.inv(scaled) / norms / norms[:, None]
