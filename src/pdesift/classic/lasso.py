"""The LASSO (Tibshirani 1996), which is the elastic net with only its 1-norm.

minimise |y - Theta w|^2 / 2 + strength |w|_1
"""

from pdesift.classic import elastic_net
from pdesift.classic.least_squares.selection import FLOOR, MIN_EXPLAINED, PENALTY
from pdesift.classic.pointwise_form.pointwise_library import PointwiseLibrary
from pdesift.core.result import Result


def solve(
    library: PointwiseLibrary,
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
