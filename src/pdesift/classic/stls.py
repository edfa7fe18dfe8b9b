"""Sequentially thresholded least squares (Brunton, Proctor and Kutz 2016).

    xi = argmin |y - Theta xi|^2    over the terms whose last coefficients passed a threshold

This is STRidge without its ridge.
"""

from pdesift.classic import stridge
from pdesift.classic.least_squares.selection import FLOOR, MIN_EXPLAINED, PENALTY
from pdesift.classic.pointwise_form.pointwise_library import PointwiseLibrary
from pdesift.core.result import Result


def solve(
    library: PointwiseLibrary,
    *,
    normalize: bool = True,
    threshold: float | None = None,
    penalty: float = PENALTY,
    floor: float = FLOOR,
    min_explained: float = MIN_EXPLAINED,
) -> Result:
    """At one `threshold`, or at the best of a sweep."""
    return stridge.solve(
        library,
        ridge=0.0,
        normalize=normalize,
        threshold=threshold,
        penalty=penalty,
        floor=floor,
        min_explained=min_explained,
    )
