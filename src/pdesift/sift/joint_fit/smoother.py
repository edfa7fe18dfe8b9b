"""A field from its samples alone: a tensor-product smoothing spline that rejects outliers.

It minimises |y - B c|^2 / variance + sum over j of weight[j] c' P[j] c, with the penalties P of
`prior.py`. The weights and the variance maximise the marginal likelihood.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigvalsh

from pdesift.core.progress import track
from pdesift.sift.joint_fit.meshing import FIRST_SHARE, make_mesh
from pdesift.sift.joint_fit.observations import Observations
from pdesift.sift.joint_fit.predictions import Predictions
from pdesift.sift.joint_fit.prior import PENALTY_ORDER, Penalties, weight_steps
from pdesift.sift.joint_fit.samples import Samples, Smoothing

# The mesh resolves all waves with at least this share of the noise's power.
RESOLVED_POWER = 0.1
# A mesh with more cells than this per sample only slows the fit.
CELLS_PER_SAMPLE = 5
MAX_ITERATIONS, MAX_MESHES = 15, 4
# The iteration ends when no weight or variance changes by more than this share.
SETTLED = 0.15


@dataclass
class Smoothed:
    """The smoothing of one field, and its outcome at each sample."""

    smoothing: Smoothing
    fitted: np.ndarray
    inliers: np.ndarray
    predictions: Predictions | None = None


def smooth(samples: Samples) -> Smoothed:
    """For the samples of a single field."""
    places = np.array([len(np.unique(points)) for points in samples.points])
    cells = _first_cells(places, len(samples))
    mesh, state = make_mesh(samples, cells, None, FIRST_SHARE), None
    for _ in range(MAX_MESHES):
        cells = np.array([axis.cells for axis in mesh.axes])
        state = _fit(Observations(samples, mesh), state or _first_guess(samples, cells))
        wanted = np.where(state.smoothing.cells > 0.9 * cells, 1.6 * cells, state.smoothing.cells)
        wanted = np.clip(wanted, 1, 1.5 * places)
        wanted *= min(1, CELLS_PER_SAMPLE * len(samples) / wanted.prod()) ** (1 / len(cells))
        mesh, state.smoothing.cells = make_mesh(samples, wanted, None), wanted
        if (np.array([axis.cells for axis in mesh.axes]) < 1.2 * cells).all():
            break
    assert state
    return state


def _first_cells(places: np.ndarray, count: int) -> np.ndarray:
    """A grid of about as many cells as samples, finer in space than in time where it can be."""
    cells, shape = places - 1.0, np.where(np.arange(len(places)), 2.0, 1.0)
    order, room = np.argsort(places / shape), 1.3 * count
    for done, axis in enumerate(order):
        share = (room / shape[order[done:]].prod()) ** (1 / (len(order) - done))
        cells[axis] = min(cells[axis], shape[axis] * share)
        room /= cells[axis]
    return cells


def _first_guess(samples: Samples, cells: Sequence[int] | np.ndarray) -> Smoothed:
    """A flexible spline in little noise, as the iteration can come to rest at a too smooth one."""
    spread = samples.spreads[0]
    stiffness = [(count + 2.0) ** (-2 * PENALTY_ORDER[i > 0]) for i, count in enumerate(cells)]
    variance = 0.02 * spread**2 / np.mean(samples.errors**2)
    weights = 10 / spread**2 * np.array([1, *stiffness])
    smoothing = Smoothing(weights, float(variance), 0.0, np.array(cells))
    return Smoothed(smoothing, samples.values, np.ones(len(samples), bool))


def _fit(observations: Observations, start: Smoothed) -> Smoothed:
    samples, mesh = observations.samples, observations.mesh
    weights, variance, inliers = start.smoothing.weights, start.smoothing.variance, start.inliers
    centre, penalties = np.full(mesh.size, samples.centres[0]), Penalties.of_interior(mesh)
    # In these modes all the penalties are diagonal.
    roots = [(axis.root(PENALTY_ORDER[i > 0]), axis.root(0)) for i, axis in enumerate(mesh.axes)]
    spectra = [eigvalsh(*((r.T @ r).toarray() for r in pair)).clip(0) for pair in roots]
    eigenvalues = np.reshape(np.broadcast_arrays(1.0, *np.ix_(*spectra)), (len(weights), -1))
    for _ in track(range(MAX_ITERATIONS), "Smoothing"):
        variances = np.array([variance])
        factor = (
            observations.curvature(inliers, variances) + penalties.weighted(weights)
        ).cholesky()
        pull = observations.matrix.T @ (observations.residuals(centre) * inliers / variance)
        change, covariance = factor.solve(pull[:, None])[:, 0], factor.inverse_band()

        shares = weights[:, None] * eigenvalues
        freedom = (shares / shares.sum(axis=0)).sum(axis=1) - weights * penalties.traces(covariance)
        steps = weight_steps(freedom, weights * penalties.energies(change))
        residuals = observations.residuals(centre + change)
        predictions = observations.predictions(residuals, covariance, variances, inliers)
        inliers = predictions.inliers()
        (variance,) = observations.variances(residuals, inliers, freedom.sum())
        weights = weights * steps
        if np.abs(np.log([*steps[1:] ** 0.5, variance / variances[0]])).max() < SETTLED / 2:
            break
    precision = np.sum(inliers / samples.errors**2) / variance / RESOLVED_POWER
    modes = [
        np.sum(weights[0] + w * s < precision) for w, s in zip(weights[1:], spectra, strict=True)
    ]
    smoothing = Smoothing(weights, float(variance), float(freedom.sum()), np.array(modes, float))
    return Smoothed(smoothing, samples.values - residuals * samples.errors, inliers, predictions)
