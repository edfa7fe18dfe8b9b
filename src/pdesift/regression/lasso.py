"""The LASSO (Tibshirani 1996): the elastic net with only its 1-norm."""

import xarray as xr

from pdesift.core.result import Result
from pdesift.regression import elastic_net
from pdesift.regression.least_squares.fit import FLOOR, MIN_EXPLAINED, PENALTY


def solve(
    library: xr.Dataset,
    *,
    strength: float | None = None,
    penalty: float = PENALTY,
    floor: float = FLOOR,
    max_iterations: int = elastic_net.MAX_ITERATIONS,
    min_explained: float = MIN_EXPLAINED,
) -> Result:
    """At one `strength`, or at the best along the path."""
    return elastic_net.solve(
        library,
        l1_ratio=1.0,
        strength=strength,
        penalty=penalty,
        floor=floor,
        max_iterations=max_iterations,
        min_explained=min_explained,
    )
