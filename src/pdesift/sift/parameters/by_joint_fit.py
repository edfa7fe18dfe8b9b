"""A given equation's parameters, by the joint fit."""

from collections.abc import Sequence

import numpy as np
import xarray as xr

from pdesift.core.formulas import Formulas
from pdesift.sift.joint_fit.calibrating import calibrating, for_standard_errors, is_calibrated
from pdesift.sift.joint_fit.contest import Contest
from pdesift.sift.joint_fit.description import describe
from pdesift.sift.joint_fit.fields import Fields
from pdesift.sift.joint_fit.gauss_newton import Solution, System, minimise
from pdesift.sift.joint_fit.lack_of_fit import shortfall
from pdesift.sift.joint_fit.problem import Problem, set_up
from pdesift.sift.parameters.outcome import Outcome, covariance_from
from pdesift.sift.parameters.starts import POINTS, natural_scales, plain_start, regressed_start
from pdesift.sift.verdict.status import Findings

# The last fit goes on until the parameters are within a tenth of a standard error of their best.
TOLERANCE = 0.01


def estimate(runs: Sequence[xr.Dataset], formulas: Formulas) -> Outcome:
    sides, variables = list(formulas.sides), formulas.variables
    problems, vectors = zip(*(set_up(run, sides, variables) for run in runs), strict=True)
    smoothed = [Fields(p, vector, {}) for p, vector in zip(problems, vectors, strict=True)]
    at = {v: np.concatenate([fields.inside(v, POINTS) for fields in smoothed]) for v in variables}
    scales = natural_scales(formulas, at)
    system = System(formulas.residuals, formulas.parameters, (formulas.lower, formulas.upper))
    # Few samples give poor derivatives, so the regression on them is only one of two starts.
    starts = (regressed_start(formulas, at, scales), plain_start(formulas, scales))

    def contest_of_starts(problems: Sequence[Problem]) -> Contest[int]:
        contest = Contest[int]()
        for index, start in enumerate(starts):
            contest.enter(index, Solution(system, problems, vectors, start), 0.0, steps=12)
        contest.drop_duplicates()
        contest.tighten()
        return contest

    contest = calibrating(contest_of_starts, problems, vectors)
    solution = minimise(contest.leader.solution, 20, tolerance=TOLERANCE)
    short, information = shortfall(solution), for_standard_errors(solution).information
    return Outcome(
        describe(solution, runs[0]),
        solution.values,
        covariance_from(information / short.dispersion, solution.values, scales),
        scales,
        short.explained,
        [
            Findings(
                explains,
                fits,
                well_posed=not solution.ill_posed,
                calibrated=is_calibrated(solution),
            )
            for explains, fits in zip(short.explains_the_data(0.0), short.within_noise, strict=True)
        ],
    )
