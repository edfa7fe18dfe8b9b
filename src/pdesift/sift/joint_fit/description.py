"""What a joint fit says of the data itself."""

import numpy as np
import xarray as xr

from pdesift.core.result import Result
from pdesift.core.runs import dims, names
from pdesift.sift.joint_fit.calibrating import calibration_notes
from pdesift.sift.joint_fit.gauss_newton import Solution
from pdesift.sift.joint_fit.lack_of_fit import noise_variances


def describe(solution: Solution, run: xr.Dataset) -> Result:
    """A result with the noise and the share of outliers, and as yet no equations."""
    problems = solution.problems
    result = Result(
        [], names(run), list(dims(run)), estimator="joint_fit", scalars=names(run, "scalar")
    )
    for index, name in enumerate(problems[0].samples.fields):
        values, squares, count = [], [], 0
        for fit, problem in zip(solution.fits, problems, strict=True):
            samples, own = problem.samples, problem.samples.field == index
            values.append(samples.values[own & problem.inliers])
            squares.append(noise_variances(fit)[index] * samples.errors[own & problem.inliers] ** 2)
            count += int(own.sum())
        kept = np.concatenate(values)
        result.noise_level[name] = float(np.concatenate(squares).mean() ** 0.5 / (kept.std() or 1))
        if any(p.samples.known[index] > p.samples.stated[index] for p in problems):
            result.notes.append(
                f"The noise of {name} seems to grow with its level, so high values count less."
            )
        result.repaired_share[name] = 1 - len(kept) / count
    remarks = dict.fromkeys(str(note) for p in problems for note in p.samples.notes if note)
    result.notes += [*remarks, *calibration_notes(solution)]
    result.diagnostics = {
        "converged": solution.has_converged(),
        "samples": sum(len(problem.samples) for problem in problems),
        "cells": [[axis.cells for axis in problem.mesh.axes] for problem in problems],
    }
    return result
