"""Fit the noise, the outliers, the penalty and the mesh to an equation, so that no user has to."""

from dataclasses import replace

import numpy as np

from pdesift.sift.joint_fit.gauss_newton import Solution, minimise
from pdesift.sift.joint_fit.meshing import REFINED_SHARE, finer_mesh, is_affordable
from pdesift.sift.joint_fit.prior import weight_steps
from pdesift.sift.joint_fit.problem import INTERIOR_COST, Problem
from pdesift.sift.joint_fit.run_fit import RunFit

ROUNDS = 3
# The rounds end when no variance changes by more than this share; weights may change five times
# as much.
SETTLED = 0.15
# A finer mesh must lower the deviance by this much.
WORTH_REFINING = 3.0


def tune(solution: Solution) -> Solution:
    """Alternate between the fit and the weights that it implies."""
    for _ in range(ROUNDS):
        before, after = solution.problems, [_reweighted(fit) for fit in solution.fits]
        solution = minimise(solution.under(after), 4)
        ratios = [
            np.r_[old.variances / new.variances, (old.face_weights / new.face_weights) ** 0.2]
            for old, new in zip(before, after, strict=True)
        ]
        if np.abs(np.log(np.concatenate(ratios))).max() < SETTLED:
            break
    return solution


def refine(solution: Solution, dispersion: float) -> Solution:
    """The fit on ever finer meshes, one axis at a time, for as long as the samples prefer them."""
    pending = list(range(len(solution.problems[0].mesh.axes)))[::-1]
    while pending:
        axis = pending.pop(0)
        meshes = [finer_mesh(fit.problem.mesh, fit.vector, axis) for fit in solution.fits]
        if all(is_affordable(mesh, REFINED_SHARE[len(mesh.axes) - 1]) for mesh in meshes):
            pairs = zip(solution.problems, meshes, strict=True)
            problems = [problem.on(mesh) for problem, mesh in pairs]
            if any(problem.rounding > WORTH_REFINING / 30 for problem in problems):
                continue
            finer = minimise(solution.under(problems), 6)
            # Rounding alone lowers the deviance of a stiff equation on a finer mesh, not its cost.
            closer = finer.cost < solution.cost - 1
            if closer and finer.deviance < solution.deviance - WORTH_REFINING * dispersion:
                solution = finer
                pending.append(axis)
    return solution


def _reweighted(fit: RunFit) -> Problem:
    problem, spline = fit.problem, fit.problem.spline
    inliers = spline.observations.predictions(
        fit.misfits, fit.covariance, problem.variances, problem.inliers
    ).inliers(problem.plausible)
    offset, weights = fit.vector - spline.centre, problem.face_weights
    roughness = float(
        (spline.weights * problem.is_sought).ravel() @ spline.interior.energies(offset)
    )
    # What the samples tell of each penalty's part, beyond what the equation does.
    told = np.subtract(*map(spline.faces.sampled_traces, (fit.prior_factor, fit.factor)))
    return replace(
        problem,
        inliers=inliers,
        sensors=fit.resized_sensors[0],
        variances=spline.observations.variances(fit.misfits, inliers, fit.freedom),
        interior_weight=INTERIOR_COST / max(roughness, spline.freedom),
        face_weights=weights
        * weight_steps(weights * told, weights * spline.faces.energies(offset)),
    )
