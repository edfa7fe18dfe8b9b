"""Minimise the joint cost over the fields of all runs and the parameters that they share."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pdesift.core.calculus import derivative_by
from pdesift.core.terms import Sum, Variable
from pdesift.numerics.qr import least_squares, square_root
from pdesift.sift.joint_fit.problem import Problem
from pdesift.sift.joint_fit.run_fit import RunFit

STEP_LENGTHS = (1.0, 0.4, 0.1)
# A fit has converged when a step promises less than this, in units of chi-square.
TOLERANCE = 0.3
# The most corrections of one step for the equations' curvature.
CORRECTIONS = 3


@dataclass(frozen=True, eq=False)
class System:
    """Expressions that should be zero, and the parameters in them."""

    equations: tuple[Sum, ...]
    parameters: tuple[Variable, ...]
    bounds: tuple[np.ndarray, np.ndarray] | None = None

    @cached_property
    def slopes(self) -> list[list[Sum]]:
        return [[derivative_by(terms, p) for terms in self.equations] for p in self.parameters]


class Solution:
    """The fields and parameters at one iterate."""

    def __init__(
        self,
        system: System,
        problems: Sequence[Problem],
        vectors: Sequence[np.ndarray],
        values: np.ndarray,
    ) -> None:
        self.system, self.problems, self.vectors, self.values = system, problems, vectors, values
        named = dict(zip(system.parameters, values.tolist(), strict=True))
        pairs = zip(problems, vectors, strict=True)
        self.fits = [RunFit(problem, system.equations, vector, named) for problem, vector in pairs]
        self.cost = float(np.nan_to_num(sum(fit.cost for fit in self.fits), nan=np.inf))

    @cached_property
    def columns(self) -> list[list[np.ndarray]]:
        return [[fit.column(slope) for slope in self.system.slopes] for fit in self.fits]

    @cached_property
    def linearised(self) -> tuple[np.ndarray, list[np.ndarray]]:
        """F, where the cost is about |F z|^2 for z = (step of the parameters, 1); and the moves."""
        parts = [p.eliminate(c) for p, c in zip(self.fits, self.columns, strict=True)]
        return square_root(np.sum([gram for gram, _ in parts], axis=0)), [m for _, m in parts]

    @cached_property
    def step(self) -> np.ndarray:
        factor, bounds = self.linearised[0], self.system.bounds
        room = (bounds[0] - self.values, bounds[1] - self.values) if bounds else None
        return np.append(least_squares(factor[:, :-1], -factor[:, -1], room), 1)

    @cached_property
    def deviance(self) -> float:
        """Minus twice the log-likelihood of the samples, with the fields integrated out."""
        return self.cost + sum(fit.volume - fit.outlying for fit in self.fits)

    @cached_property
    def information(self) -> np.ndarray:
        """The inverse of the parameters' covariance."""
        columns = self.linearised[0][:, :-1]
        return columns.T @ columns

    @cached_property
    def covariance(self) -> np.ndarray:
        norms = np.sqrt(self.information.diagonal()) + 1e-150
        scaled = self.information / norms / norms[:, None] + 1e-14 * np.eye(len(norms))
        return np.linalg.inv(scaled) / norms / norms[:, None]

    @cached_property
    def ill_posed(self) -> bool:
        return any(fit.is_ill_posed() for fit in self.fits)

    def release(self) -> None:
        """Free the large matrices, which are formed again if they are needed."""
        for fit in self.fits:
            fit.release()

    def under(self, problems: Sequence[Problem]) -> "Solution":
        """The same fields and parameters, under other weights or on other meshes."""
        vectors = [
            vector if new.mesh is old.mesh else new.mesh.interpolate(old.mesh, vector)
            for new, old, vector in zip(problems, self.problems, self.vectors, strict=True)
        ]
        return Solution(self.system, problems, vectors, self.values)

    @property
    def promise(self) -> float:
        """The cost after a full step, if the equations were linear."""
        return float(np.sum((self.linearised[0] @ self.step) ** 2))

    def has_converged(self, tolerance: float = TOLERANCE) -> bool:
        return self.cost - self.promise < tolerance + 1e-4 * self.cost

    def advanced(self, length: float) -> "Solution":
        """After part of a step, and a correction for the curvature of the equations."""
        step, values = length * self.step, self.values + length * self.step[:-1]
        moves = [moves @ step for moves in self.linearised[1]]
        vectors = [vector + move for vector, move in zip(self.vectors, moves, strict=True)]
        best = Solution(self.system, self.problems, vectors, values)
        expected = [
            fit.moments
            + fit.forward(move[:, None])[..., 0]
            + sum(s * c for s, c in zip(step, own, strict=False))
            for fit, move, own in zip(self.fits, moves, self.columns, strict=True)
        ]
        goal = self.cost - 0.9 * length * (2 - length) * (self.cost - self.promise)
        for _ in range(CORRECTIONS):
            if not goal < best.cost < np.inf:
                break
            vectors = []
            for index, (old, new) in enumerate(zip(self.fits, best.fits, strict=True)):
                move = old.response((new.moments - expected[index])[..., None])
                expected[index] = new.moments + old.forward(move)[..., 0]
                vectors.append(new.vector + move[:, 0])
            corrected = Solution(self.system, self.problems, vectors, values)
            if not corrected.cost < best.cost:
                break
            best = corrected
        return best


def minimise(
    start: Solution, steps: int, hopeless: float = np.inf, tolerance: float = TOLERANCE
) -> Solution:
    """Stop when a step promises less than `tolerance`, or not even a cost under `hopeless`."""
    current = start
    for _ in range(steps):
        if current.has_converged(tolerance) or current.promise > hopeless:
            break
        trials = (current.advanced(length) for length in STEP_LENGTHS)
        better = next((trial for trial in trials if trial.cost < current.cost), None)
        if better is None:
            break
        current = better
    return current
