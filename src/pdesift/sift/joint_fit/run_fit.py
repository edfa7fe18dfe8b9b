"""One run's cost at an iterate, and its linearisation there."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from pdesift.core.terms import Sum, Term
from pdesift.numerics.block_tridiagonal import BandMatrix, Cholesky
from pdesift.numerics.downdating import Downdated
from pdesift.sift.joint_fit.fields import Fields, Parameters
from pdesift.sift.joint_fit.problem import Problem
from pdesift.sift.joint_fit.sensors import Sensors
from pdesift.sift.verdict.posedness import PLACES, is_ill_posed

# The deviance that an outlier costs because its values are spread far wider than the noise. The
# rarity of outliers adds to it.
OUTLIER_PRICE = 8.0


class RunFit:
    """A run's cost at given coefficients and parameters. `equations` should each be zero."""

    def __init__(
        self, problem: Problem, equations: Sequence[Sum], vector: np.ndarray, parameters: Parameters
    ) -> None:
        self.problem, self.equations, self.vector = problem, equations, vector
        self.fields = Fields(problem, vector, parameters)
        self.misfits = problem.spline.observations.residuals(vector)
        self.numbers = np.zeros(0)
        if calibration := problem.calibration:
            self.numbers = calibration.numbers(self.misfits)
            self.misfits = self.misfits - calibration.effect(self.numbers)
        self.moments = self.column(equations)
        offset = (vector - problem.spline.centre)[:, None]
        self._pull = (problem.penalty @ offset)[:, 0]
        self.misfit = float(problem.weights @ self.misfits**2)
        self.roughness = float(offset[:, 0] @ self._pull + self.numbers @ self.numbers)
        self.cost = self.misfit + self.roughness + float(np.vdot(self.moments, self.moments))

    @cached_property
    def outlying(self) -> float:
        """What the cost would fall by if the furthest samples were outliers, each at its price."""
        return float(np.sum((self.problem.weights * self.misfits**2 - self._outlier_price).clip(0)))

    @property
    def level(self) -> float:
        """What the noise's size and the rejected samples add to the deviance."""
        problem = self.problem
        rejected = self._outlier_price * np.sum(~problem.inliers)
        return float(np.log(problem.variances)[problem.samples.field].sum() + rejected)

    @property
    def _outlier_price(self) -> float:
        inliers = self.problem.inliers
        return float(OUTLIER_PRICE - 2 * np.log((np.sum(~inliers) + 0.5) / len(inliers)))

    def scaled(self, parts: Sequence[np.ndarray]) -> np.ndarray:
        """The equations' rows side by side, each times the root of its stiffness."""
        return np.concatenate(
            [p * s**0.5 for p, s in zip(parts, self.problem.stiffness, strict=True)], axis=1
        )

    def column(self, changes: Sequence[Sum]) -> np.ndarray:
        """The scaled moments of one expression per equation."""
        return self.scaled([self.fields.moments(terms) for terms in changes])

    @cached_property
    def gradient(self) -> np.ndarray:
        """Half that of the misfit and the roughness."""
        matrix = self.problem.spline.observations.matrix
        return self._pull - matrix.T @ (self.problem.weights * self.misfits)

    @cached_property
    def jacobian(self) -> np.ndarray:
        return self.scaled([self.fields.jacobian(terms) for terms in self.equations])

    @cached_property
    def _starts(self) -> list[int]:
        mesh = self.problem.mesh
        return (mesh.axes[mesh.outer].starts * mesh.stride).tolist()

    @cached_property
    def factor(self) -> Cholesky:
        self.problem.effort.spend(self.problem.mesh.work)
        factor, calibration = (self._prior + self.problem.data).cholesky(), self.problem.calibration
        return Downdated(factor, calibration.columns) if calibration else factor

    @property
    def volume(self) -> float:
        """What integrating out the field, and any offsets and gains, adds to the deviance."""
        volume = self.factor.log_determinant() - self.prior_factor.log_determinant()
        calibration = self.problem.calibration
        return volume + (calibration.log_determinant() if calibration else 0)

    @cached_property
    def resized_sensors(self) -> tuple[Sensors | None, float]:
        """As `Sensors.resized`, at the least cost."""
        calibration, factor = self.problem.calibration, self.factor
        if not (calibration and isinstance(factor, Downdated)):
            return None, 0.0
        precision = calibration.root @ factor.complement @ calibration.root.T
        information = precision - np.eye(len(precision))
        return calibration.sensors.resized(information, precision @ self.numbers)

    @cached_property
    def prior_factor(self) -> Cholesky:
        return self._prior.cholesky()

    @cached_property
    def _prior(self) -> BandMatrix:
        """The curvature of the cost without the samples."""
        matrix = self.problem.penalty * 1.0
        for start, rows in zip(self._starts, self.jacobian, strict=True):
            matrix.add_gram(start, rows)
        return matrix

    def is_ill_posed(self) -> bool:
        axes, sides = self.problem.mesh.axes, self.problem.sides
        right = [
            {t: -c for t, c in e.items() if t != Term.of(s)}
            for e, s in zip(self.equations, sides, strict=True)
        ]
        steps = {
            dim: a.length / a.cells
            for dim, a in zip(self.problem.samples.dims[1:], axes[1:], strict=True)
        }
        return is_ill_posed(
            dict(zip(sides, right, strict=True)),
            lambda v: self.fields.inside(v, PLACES),
            steps,
            axes[0].length,
        )

    def release(self) -> None:
        for name in ("_prior", "prior_factor", "covariance"):
            vars(self).pop(name, None)

    def forward(self, changes: np.ndarray) -> np.ndarray:
        """The Jacobian times the columns of `changes`: (outer test, inner test, column)."""
        width = self.jacobian.shape[2]
        return np.array(
            [j @ changes[s : s + width] for s, j in zip(self._starts, self.jacobian, strict=True)]
        )

    def response(self, columns: np.ndarray, gradient: np.ndarray | None = None) -> np.ndarray:
        """How the best coefficients move if each column is added to the moments."""
        pulls = np.zeros((len(self.vector), columns.shape[2]))
        for start, rows, part in zip(self._starts, self.jacobian, columns, strict=True):
            pulls[start : start + rows.shape[1]] += rows.T @ part
        if gradient is not None:
            pulls[:, -1] += gradient
        return -self.factor.solve(pulls)

    def eliminate(self, columns: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """The linearised cost, least over the coefficients, as z' G z; and their move per z.

        z holds a multiple of each column that is added to the moments, and then a one. G is the
        Schur complement, formed as a sum of squares because the usual difference cancels.
        """
        stacked = np.stack([*columns, self.moments], axis=-1)
        moves = self.response(stacked, self.gradient)
        left = (stacked + self.forward(moves)).reshape(-1, stacked.shape[-1])
        gram = left.T @ left + moves.T @ (self.problem.curvature @ moves)
        if calibration := self.problem.calibration:
            taken = calibration.columns.T @ moves
            gram -= taken.T @ taken
        slope = self.gradient @ moves
        gram[-1] += slope
        gram[:, -1] += slope
        gram[-1, -1] += self.misfit + self.roughness
        return gram, moves

    @cached_property
    def covariance(self) -> BandMatrix:
        return self.factor.inverse_band()

    @cached_property
    def freedom(self) -> np.ndarray:
        """Per field: the effective number of coefficients that its samples determine."""
        grams = self.problem.spline.observations.grams(self.problem.inliers)
        return np.array([self.covariance.trace_with(g) for g in grams]) / self.problem.variances
