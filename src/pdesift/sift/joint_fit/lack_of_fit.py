"""How far a fitted equation falls short of the samples, beyond their noise."""

from dataclasses import dataclass, replace

import numpy as np

from pdesift.core.terms import Term
from pdesift.sift.joint_fit.gauss_newton import Solution, System, minimise
from pdesift.sift.joint_fit.run_fit import RunFit
from pdesift.sift.thresholds import MOST_UNEXPLAINED, SYSTEMATIC_MODES

# Two estimates of the noise differ if they are this many standard errors apart.
STANDARD_ERRORS = 3.5
# A smoother that smooths too little understates the noise: by up to this, per degree of freedom.
SMOOTHER_BIAS = 0.2
# The couplings at which an equation is allowed some error of its own, and the fall in deviance
# that shows it to have one.
LOOSER = (0.5, 0.0, -0.5)
EVIDENT = 14.0
# The equations must beat fields that never change by this much chi-square, beyond their price.
CLEAR = 20.0
# Stated errors are seldom known better than this share.
STATED_TOLERANCE = 0.1


@dataclass
class Shortfall:
    """The arrays have an entry per equation."""

    within_noise: np.ndarray
    # The share of the field's change, beyond the noise, that the solution follows.
    explained: np.ndarray
    # How much the cost is below that of fields that do not change at all.
    gain: float
    # The factor by which the misfit beyond the noise enlarges the variance of any estimate.
    dispersion: float

    def explains_the_data(self, price: float) -> np.ndarray:
        return (self.gain > price + CLEAR) & (1 - self.explained <= MOST_UNEXPLAINED**2)


def dispersion(solution: Solution) -> float:
    """A misfit beyond the smoother's does not average out: it acts as a few independent errors."""
    return 1 + excess_misfit(solution) / SYSTEMATIC_MODES


def excess_misfit(solution: Solution) -> float:
    return sum(float(_excess(fit).sum()) for fit in solution.fits)


def noise_share(solution: Solution) -> float:
    """Of the variance that the samples are weighted by, in the field that is fitted worst."""
    return min(float(np.min(noise_variances(f) / f.problem.variances)) for f in solution.fits)


def best_coupling(solution: Solution) -> Solution:
    """The fit at the coupling that the samples prefer: tight if the equations hold exactly."""
    best = latest = solution
    for coupling in LOOSER:
        latest = minimise(latest.under([replace(p, coupling=coupling) for p in latest.problems]), 3)
        if latest.deviance > best.deviance:
            break
        best = latest
    return best


def shortfall(solution: Solution) -> Shortfall:
    sought, sides = solution.problems[0].sought, solution.problems[0].sides
    evidence = max(solution.deviance - best_coupling(solution).deviance - EVIDENT, 0)
    excess = np.sum([_excess(fit) + _excess_over_stated(fit) for fit in solution.fits], axis=0)

    resting = System(tuple({Term.of(lhs): 1} for lhs in sides), ())
    still = minimise(Solution(resting, solution.problems, solution.vectors, np.zeros(0)), 2)
    left, change = np.zeros((2, len(excess)))
    for fit, other in zip(solution.fits, still.fits, strict=True):
        problem = fit.problem
        own, null = (problem.samples.total(problem.weights * f.misfits**2) for f in (fit, other))
        left, change = left + _excess(fit), change + np.maximum(null - own, 0) + _excess(fit)
    return Shortfall(
        (excess == 0)[sought] & (evidence == 0),
        (1 - (left + 1) / (change + 1))[sought],
        still.cost - solution.cost,
        max(dispersion(solution), 1 + evidence / SYSTEMATIC_MODES),
    )


def noise_variances(fit: RunFit) -> np.ndarray:
    """Those of the fit, or the smoother's where the fit leaves more than noise."""
    smoothed = [smoothing.variance for smoothing in fit.problem.spline.smoothings]
    return np.where(_excess(fit) > 0, smoothed, fit.problem.variances)


def _excess(fit: RunFit) -> np.ndarray:
    """Per field, in chi-square: by how much the fit leaves more than the smoother does."""
    problem, smoothings = fit.problem, fit.problem.spline.smoothings
    noise, freedom = np.array([(s.variance, s.freedom) for s in smoothings]).T
    counts, freedom = problem.samples.telling * [problem.samples.total(problem.inliers), freedom]
    scatter = np.sqrt(2 * (freedom + 10) * counts / np.maximum(counts - freedom, 1))
    allowed = STANDARD_ERRORS * scatter + SMOOTHER_BIAS * freedom
    return np.maximum(counts * (1 - noise / problem.variances) - allowed, 0)


def _excess_over_stated(fit: RunFit) -> np.ndarray:
    problem = fit.problem
    counts = problem.samples.total(problem.inliers)
    allowed = (1 + STATED_TOLERANCE) ** 2 + STANDARD_ERRORS * np.sqrt(2 / counts)
    return problem.samples.stated * counts * np.maximum(1 - allowed / problem.variances, 0)
