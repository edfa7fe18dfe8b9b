"""Whether the sensors of a joint fit need calibrating, and what follows if they do."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from pdesift.core.errors import InputError
from pdesift.sift.joint_fit.contest import Contest
from pdesift.sift.joint_fit.effort import Effort
from pdesift.sift.joint_fit.gauss_newton import Solution
from pdesift.sift.joint_fit.lack_of_fit import EVIDENT, shortfall
from pdesift.sift.joint_fit.problem import Problem
from pdesift.sift.joint_fit.sensors import Sensors
from pdesift.sift.thresholds import FAINTEST, LARGEST_GAINS

Held = TypeVar("Held", bound=Contest[Any])
# For the contest with free offsets and gains.
MOST_WORK = 3e10


def calibrating(
    hold: Callable[[Sequence[Problem]], Held],
    problems: Sequence[Problem],
    vectors: Sequence[np.ndarray],
) -> Held:
    """Hold a contest without free offsets and gains, and one with them. Return the likelier."""
    plain, given = hold(problems), problems[0].effort
    # If the second contest uses up its work, the first must still be judged.
    effort = Effort(min(given.limit - given.spent, MOST_WORK))
    freed = [
        replace(p, effort=effort, sensors=Sensors.of(p.samples, p.spline.observations.matrix @ v))
        for p, v in zip(problems, vectors, strict=True)
    ]
    if any(problem.sensors for problem in freed):
        with suppress(InputError):
            other = hold(freed)
            effort.limit = given.limit
            if _score(other) < _score(plain) - EVIDENT and _holds(other.leader.solution):
                return other
    return plain


def _holds(solution: Solution) -> bool:
    """Free offsets and gains improve any equation, and large gains imitate a damped wave."""
    sensors = (fit.resized_sensors[0] for fit in solution.fits)
    credible = all(each.sizes[:, 1].max() < LARGEST_GAINS for each in sensors if each)
    return credible and bool(shortfall(solution).within_noise.all())


def _score(contest: Contest[Any]) -> float:
    """The leader's deviance and price, with the parts that are alike within one contest."""
    leader = contest.leader
    return leader.solution.deviance + leader.price + sum(f.level for f in leader.solution.fits)


def is_calibrated(solution: Solution) -> bool:
    return sum(fit.resized_sensors[1] for fit in solution.fits) > EVIDENT


def for_standard_errors(solution: Solution) -> Solution:
    """No equation shows a gain that all sensors share, so its doubt must stay in the errors."""
    if not is_calibrated(solution):
        return solution
    return solution.under(
        [
            replace(p, sensors=p.sensors and replace(p.sensors, share_a_gain=True))
            for p in solution.problems
        ]
    )


def calibration_notes(solution: Solution) -> list[str]:
    """How much the sensors of each field differ, in the run where they differ most."""
    if not is_calibrated(solution):
        return []
    found: dict[str, list[np.ndarray]] = {}
    for fit in solution.fits:
        if sensors := fit.resized_sensors[0]:
            samples = fit.problem.samples
            for index in np.unique(sensors.kinds // 2):
                if sensors.sizes[index].max() < FAINTEST:
                    continue
                sizes = sensors.sizes[index] * [samples.spreads[index], 100]
                found.setdefault(samples.fields[index], []).append(sizes)
    return [
        "The sensors of {} were calibrated by the equation: their offsets scatter by about {:.2g}, "
        "and their gains by {:.1f}%.".format(name, *np.max(sizes, axis=0))
        for name, sizes in found.items()
    ]
