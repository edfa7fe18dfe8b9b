"""The field between the samples, on a grid, for checking an equation and for drawing."""

from collections.abc import Sequence

import numpy as np
import xarray as xr

from pdesift.core.algebra import add
from pdesift.core.errors import InputError
from pdesift.core.result import Equation
from pdesift.core.runs import dims
from pdesift.core.terms import Term, variables_of
from pdesift.sift.joint_fit.contest import Contest
from pdesift.sift.joint_fit.gauss_newton import Solution, System
from pdesift.sift.joint_fit.lack_of_fit import best_coupling
from pdesift.sift.joint_fit.mesh import transform
from pdesift.sift.joint_fit.problem import set_up

# Points of the grid per cell of the mesh, and the fewest along an axis by number of axes.
POINTS_PER_CELL = 4
FEWEST_POINTS = {2: 100, 3: 40}


def reconstruct(run: xr.Dataset, equations: Sequence[Equation]) -> xr.Dataset:
    """The fields that the samples make most likely, given that the equations hold roughly.

    The samples decide how roughly. So the fields obey a true equation, and depart from a false one
    as far as the samples do.
    """
    if any(equation.varies_along for equation in equations):
        raise InputError("Varying coefficients can be checked only on a full grid.")
    residuals = tuple(
        add([(Term.of(e.lhs), 1), *((t, -np.asarray(c).item()) for t, c in e.coefficients.items())])
        for e in equations
    )
    sides, variables = [e.lhs for e in equations], variables_of(t for r in residuals for t in r)
    problem, vector = set_up(run, sides, variables)
    contest = Contest[int]()
    with np.errstate(all="ignore"):
        contest.enter(0, Solution(System(residuals, ()), [problem], [vector], np.zeros(0)), 0.0)
        if contest.contenders:
            contest.tighten()
            best = best_coupling(contest.leader.solution)
            (problem,), (vector,) = best.problems, best.vectors

    values, coordinates = problem.mesh.unflatten(vector), {}
    for index, (dim, axis) in enumerate(zip(dims(run), problem.mesh.axes, strict=True), 1):
        count = max(POINTS_PER_CELL * axis.cells, FEWEST_POINTS[len(dims(run))])
        points = np.linspace(axis.breaks[0], axis.breaks[-1], count)
        attrs = {key: value for key, value in run[dim].attrs.items() if key != "axis_number"}
        values, coordinates[dim] = (
            transform(axis.basis(points), values, index),
            (dim, points, attrs),
        )
    fields = zip(problem.samples.fields, values, strict=True)
    return xr.Dataset({name: (dims(run), v, run[name].attrs) for name, v in fields}, coordinates)
