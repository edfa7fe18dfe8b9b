"""Choose the splines' degrees and knots, within a bound on the work."""

from collections.abc import Sequence

import numpy as np

from pdesift.numerics.arrays import window_sum
from pdesift.sift.joint_fit.mesh import Mesh
from pdesift.sift.joint_fit.prior import PENALTY_ORDER
from pdesift.sift.joint_fit.samples import Samples
from pdesift.sift.joint_fit.spline_axis import SplineAxis

# These hold by the number of space dimensions.
# The degree of the test functions along each axis. The field's is higher by the equation's order.
TEST_DEGREES = {1: (2, 3), 2: (2, 1, 1)}
# The most `Mesh.work` per field. The smoother's first mesh gets less, and a refined one more.
MOST_WORK = {1: 6e8, 2: 2e9}
FIRST_SHARE, REFINED_SHARE = 0.15, {1: 3.0, 2: 1.5}
# An equation can show detail that the samples alone do not, so its mesh has at least these cells.
LEAST_CELLS = {1: (8, 32), 2: (4, 8, 8)}
FEWEST_CELLS, MOST_CELLS = 3, 800
# Refining an axis multiplies its cells by this.
REFINEMENT = 1.5
# Knots are at most this many times closer or wider than on average.
GRADING = 3.5


def make_mesh(
    samples: Samples, cells: np.ndarray, orders: Sequence[int] | None, share: float = 1.0
) -> Mesh:
    """About so many cells along each axis, or fewer. `orders` are the equations', if any."""
    space = len(cells) - 1
    if orders is not None:
        cells = np.maximum(cells, LEAST_CELLS[space])
    places = [np.unique(points) for points in samples.points]
    while True:
        axes = []
        for index, points in enumerate(places):
            degree = order = PENALTY_ORDER[index > 0]
            if orders is not None:
                degree, order = (
                    max(TEST_DEGREES[space][index] + orders[index], degree),
                    orders[index],
                )
            shares = np.linspace(0, 1, 1 + int(np.clip(cells[index], FEWEST_CELLS, MOST_CELLS)))
            # Halfway between even knots and knots that follow the samples.
            breaks = (points[0] + shares * np.ptp(points) + np.quantile(points, shares)) / 2
            axes.append(SplineAxis(breaks, degree, order))
        mesh = Mesh(axes, len(samples.fields))
        if is_affordable(mesh, share) or cells.max() <= FEWEST_CELLS:
            return mesh
        cells = np.minimum(0.93 * cells, MOST_CELLS)


def is_affordable(mesh: Mesh, share: float = 1.0) -> bool:
    cheap = mesh.work <= share * MOST_WORK[len(mesh.axes) - 1] * mesh.fields
    return cheap and all(axis.cells <= MOST_CELLS for axis in mesh.axes)


def finer_mesh(mesh: Mesh, vector: np.ndarray, index: int) -> Mesh:
    """More cells along one axis, closest where a high derivative of any field is largest."""
    axis, order = mesh.axes[index], PENALTY_ORDER[index > 0]
    orders = tuple(order * (other == index) for other in range(len(mesh.axes)))
    squares = np.zeros(axis.cells)
    for field in mesh.unflatten(vector):
        derivative = np.moveaxis(mesh.at_nodes(field, orders), index, 0) / (field.std() or 1)
        squares += np.mean(derivative.reshape(axis.cells, -1) ** 2, axis=1)
    density = window_sum(squares ** (0.5 / order), 1) + 1e-300
    # The ends are held by few samples, so their derivatives say little.
    density = density.clip(max=density[2:-2].max(initial=density.min()))
    steps = np.diff(axis.breaks)
    relative = density / (density @ steps / axis.length)
    totals = np.r_[0, np.cumsum(steps * (relative.clip(max=GRADING) + 1 / GRADING))]
    shares = np.linspace(0, totals[-1], 1 + int(np.ceil(REFINEMENT * axis.cells)))
    return mesh.with_breaks({index: np.interp(shares, totals, axis.breaks)})
