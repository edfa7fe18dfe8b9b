"""One run's part of the joint fit. For the spline's coefficients c and the parameters p, it costs

    sum of ((y - B c) / noise)^2  +  c' P c  +  sum over equations of stiffness * |r(c, p)|^2

where P penalises rough initial and boundary values, and r holds the moments of the residual.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import xarray as xr

from pdesift.core.terms import Variable
from pdesift.numerics.block_tridiagonal import BandMatrix
from pdesift.sift.joint_fit.effort import Effort
from pdesift.sift.joint_fit.mesh import Mesh
from pdesift.sift.joint_fit.meshing import make_mesh
from pdesift.sift.joint_fit.observations import Observations
from pdesift.sift.joint_fit.prior import Penalties
from pdesift.sift.joint_fit.repairing import as_samples, smoothing_of
from pdesift.sift.joint_fit.samples import Samples, Smoothing
from pdesift.sift.joint_fit.sensors import Calibration, Sensors

# The smoother's penalty on the interior stays, scaled to cost about this much: enough to keep the
# matrices definite, and too little to favour any equation.
INTERIOR_COST = 3.0
# At the tightest coupling, a residual that lasts the whole run costs this many times as much as
# the change in the field that it would cause.
TIGHTEST = 30.0
# In a longer run it need last only this many time scales, as chaos amplifies the mesh's own error.
LONGEST = 4.0


class SplineModel:
    """A run's samples on a mesh, with all that does not depend on the equations."""

    def __init__(self, samples: Samples, smoothings: Sequence[Smoothing], mesh: Mesh) -> None:
        self.samples, self.smoothings, self.mesh = samples, smoothings, mesh
        self.observations = Observations(samples, mesh)
        self.weights = np.array([smoothing.weights for smoothing in smoothings])
        # The smoother's effective number of parameters, which is about what its penalty costs.
        self.freedom = max(sum(smoothing.freedom for smoothing in smoothings), 10)
        self.interior, self.faces = Penalties.of_interior(mesh), Penalties.of_faces(mesh)
        centres = samples.centres.reshape(-1, *[1] * len(mesh.axes))
        self.centre = mesh.flatten(np.broadcast_to(centres, mesh.shape))


@dataclass(frozen=True)
class Problem:
    spline: SplineModel
    sides: tuple[Variable, ...]
    # Per field: the noise's variance, and the time over which the field changes by its spread.
    variances: np.ndarray
    time_scales: np.ndarray
    inliers: np.ndarray
    # The samples that the smoother alone kept.
    plausible: np.ndarray
    interior_weight: float
    face_weights: np.ndarray
    effort: Effort
    # At 0 the equations hold over about the field's own time scale, and at 1 over the whole run.
    coupling: float = 0.0
    # Those whose offsets and gains are free.
    sensors: Sensors | None = None

    @property
    def mesh(self) -> Mesh:
        return self.spline.mesh

    @property
    def samples(self) -> Samples:
        return self.spline.samples

    def on(self, mesh: Mesh) -> "Problem":
        return replace(self, spline=SplineModel(self.samples, self.spline.smoothings, mesh))

    @cached_property
    def weights(self) -> np.ndarray:
        return self.inliers / self.variances[self.samples.field]

    @cached_property
    def calibration(self) -> Calibration | None:
        design = self.spline.observations.matrix
        return Calibration(self.sensors, design, self.weights) if self.sensors else None

    @cached_property
    def sought(self) -> list[int]:
        """The index of each equation's field."""
        return [self.samples.fields.index(lhs.name) for lhs in self.sides]

    @cached_property
    def stiffness(self) -> np.ndarray:
        precisions = self.samples.total(self.weights / self.samples.errors**2)[self.sought]
        scales, orders = self.time_scales[self.sought], [len(s.derivative) for s in self.sides]
        tightest = TIGHTEST * np.minimum(self.mesh.axes[0].length / scales, LONGEST) ** 2
        return precisions * scales ** (2 * np.array(orders)) * tightest**self.coupling

    @cached_property
    def is_sought(self) -> np.ndarray:
        """Per field, as a column."""
        return np.isin(range(len(self.variances)), self.sought)[:, None]

    @cached_property
    def penalty(self) -> BandMatrix:
        """A given input has no equation: only the smoother's penalty holds it between samples."""
        interior = self.spline.weights * np.where(self.is_sought, self.interior_weight, 1)
        return self.spline.interior.weighted(interior) + self.spline.faces.weighted(
            self.face_weights
        )

    @property
    def rounding(self) -> float:
        """The rounding error of the penalty, which grows steeply as a mesh gets finer."""
        spreads = np.broadcast_to(self.samples.spreads, self.mesh.shape[::-1]).T
        return float(
            np.finfo(float).eps * self.penalty.diagonal() @ self.mesh.flatten(spreads) ** 2
        )

    @cached_property
    def data(self) -> BandMatrix:
        return self.spline.observations.curvature(self.inliers, self.variances)

    @cached_property
    def curvature(self) -> BandMatrix:
        return self.data + self.penalty


def set_up(
    run: xr.Dataset,
    sides: Sequence[Variable],
    variables: frozenset[Variable],
    effort: Effort | None = None,
) -> tuple[Problem, np.ndarray]:
    """The problem for equations in these variables, and the smoothed fields to start from."""
    names = sorted(
        {v.name for v in (*sides, *variables)}
        & {str(name) for name, v in run.data_vars.items() if v.ndim}
    )
    run = as_samples(run, names)
    samples = Samples.of(run, names)
    smoothings, kept = zip(*(smoothing_of(run, name) for name in names), strict=True)
    orders = [max(v.derivative.count(dim) for v in (*sides, *variables)) for dim in samples.dims]
    mesh = make_mesh(samples, np.max([s.cells for s in smoothings], axis=0), orders)
    spline, inliers = SplineModel(samples, smoothings, mesh), np.concatenate(kept)
    variances = np.array([smoothing.variance for smoothing in smoothings])

    observations = spline.observations
    matrix = observations.curvature(inliers, variances) + spline.interior.weighted(spline.weights)
    pull = observations.residuals(spline.centre) * inliers / variances[samples.field]
    vector = spline.centre + matrix.cholesky().solve((observations.matrix.T @ pull)[:, None])[:, 0]

    axes = range(len(mesh.axes))
    on_faces = [j for face in axes for j in (0, *(1 + axis for axis in axes if axis != face))]
    # A face holds the waves of many modes of the interior, so it is penalised less.
    faces = 0.1 * spline.weights[:, on_faces].ravel()
    interior = 3 * INTERIOR_COST / spline.freedom
    scales = np.array([_time_scale(mesh, field) for field in mesh.unflatten(vector)])
    problem = Problem(
        spline,
        tuple(sides),
        variances,
        scales,
        inliers,
        plausible=inliers,
        interior_weight=interior,
        face_weights=faces,
        effort=effort or Effort(),
    )
    return problem, vector


def _time_scale(mesh: Mesh, field: np.ndarray) -> float:
    space, duration = (0,) * (len(mesh.axes) - 1), mesh.axes[0].length
    values, rates = (mesh.at_nodes(field, (order, *space)) for order in (0, 1))
    return min(duration, float(values.std() / (np.sqrt(np.mean(rates**2)) + 1e-300))) or duration
