"""A local model of how smooth a field is, from which each cell can be predicted by the others.

Each difference is weighted by one over its local variance. The penalty z'Qz, with Q the sum over
the axes of D'WD, then leans on finely sampled axes and gives way at steep fronts.
"""

from collections.abc import Sequence

import numpy as np

from pdesift.cleaning.cells.stencil import NORMAL_MEDIAN, Stencil
from pdesift.core.arrays import middle, part, sample, window_sum

# Differences below this share of the field's spread are treated as rounding.
PRECISION = 1e-9
ROOT_MEAN = 0.822  # the mean of sqrt|N(0, 1)|


class Smoothness:
    """Q for the current `values`, which have unit spread. `holes` take no part."""

    def __init__(
        self,
        values: np.ndarray,
        stencils: Sequence[Stencil],
        refilled: np.ndarray,
        holes: np.ndarray | None,
    ) -> None:
        self.stencils = stencils
        single = np.complex64 if np.iscomplexobj(values) else np.float32
        self.gradient = np.zeros(values.shape, single)  # Qz
        self.diagonal = np.full(values.shape, 1e-6, np.float32)
        # Per axis, the weight of the stencil that starts at each cell; zero where none fits.
        self.weights: list[np.ndarray] = []
        floors = []
        for stencil in stencils:
            difference = stencil.apply(values).astype(single)
            size = np.abs(difference)
            # Refilled cells are smoother than noise, and would drag the floor down.
            untouched = ~sample(stencil.touches(refilled))
            if np.count_nonzero(untouched) < 20:
                untouched[:] = True
            floor = max(middle(sample(size)[untouched]) / NORMAL_MEDIAN, PRECISION)
            floors.append(floor / stencil.gain)
            blocked = None if holes is None else stencil.touches(holes)
            weights = np.zeros(values.shape, np.float32)
            weight = part(weights, stencil.axis, 0, stencil.count)
            weight[...] = _inverse_variance(size, floor, blocked)
            stencil.spread(weight * difference, self.gradient)
            stencil.spread(weight, self.diagonal, power=2)
            self.weights.append(weights)
        self.noise = min(floors)
        self.sharpness = np.sqrt(self.diagonal)

    def surprise(self) -> np.ndarray:
        """Each cell's distance from what the others predict, in units of the local roughness."""
        return np.abs(self.gradient) / self.sharpness


def _inverse_variance(size: np.ndarray, floor: float, blocked: np.ndarray | None) -> np.ndarray:
    """A local mean of square roots is a scale that one outlier hardly moves, but a front does."""
    root = np.sqrt(size)
    cells: float | np.ndarray = 5.0**size.ndim
    if blocked is not None:
        root[blocked] = 0
        cells = np.maximum(window_sum((~blocked).astype(np.float32), 2), 1)
    scale = window_sum(root, 2)
    scale *= 1 / (ROOT_MEAN * cells)
    np.maximum(scale, floor**0.5, out=scale)
    scale *= scale
    scale *= scale
    weight = np.reciprocal(scale, out=scale)
    if blocked is not None:
        weight[blocked] = 0
    return weight
