"""When a full grid is also given to the joint fit, and whose answer then stands."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.core.result import Equation, Result
from pdesift.core.runs import dims, is_irregular, names
from pdesift.sift.measurement.invalid import frequent_values
from pdesift.sift.repair import notes_on
from pdesift.sift.thresholds import SYSTEMATIC
from pdesift.sift.weak_fit.shared_noise import SHORTEST

# The joint fit takes seconds on this many cells. Small grids are often coarse. On finer ones, only
# a fit that differs between the parts of the data points to something that the weak form missed.
COARSE_CELLS, MOST_CELLS = 6000, 26_000


def second_opinion(
    plain: Result, weak: Result, runs: Sequence[xr.Dataset], jointly: Callable[[], Result]
) -> Result:
    """The joint fit follows steps, gaps and coarse sampling, which defeat the weak form.

    `plain` is the weak form's answer among the default terms, and `weak` its last one.
    """
    most = COARSE_CELLS if all(plain.diagnostics["holds_everywhere"]) else MOST_CELLS
    if not _suits_joint_fit(runs, most):
        return weak
    # The joint fit lacks the wider terms, so it can overrule those only by a better status.
    unsure = weak.equations is plain.equations and any(map(_can_mislead, runs))
    if weak.status == "found" and not unsure:
        return weak
    try:
        joint = jointly()
    except InputError:  # It gave up, or cannot take these terms.
        return weak
    if weak.status == "found":
        overrules = not all(map(_agree, weak.equations, joint.equations))
    else:
        overrules = unsure or joint.status != weak.status
    if not (overrules and joint.status in ("found", "ambiguous")):
        return weak
    return replace(joint, repaired_share=weak.repaired_share, notes=[*notes_on(runs), *joint.notes])


def _suits_joint_fit(runs: Sequence[xr.Dataset], most_cells: int) -> bool:
    arrays = [run.variables[name].values for run in runs for name in names(run)]
    real = not any(map(np.iscomplexobj, arrays)) and not names(runs[0], "rate")
    return real and arrays[0].ndim == 2 and sum(a.size for a in arrays) <= most_cells


def _can_mislead(run: xr.Dataset) -> bool:
    """The weak form takes for noise what lies between few or irregular sensors, or past a limit."""
    fields = {name: run.variables[name].values for name in names(run, "field")}
    return any(is_irregular(run.variables[dim].values) for dim in dims(run)) or any(
        values.shape[1] < SHORTEST
        or f"{name}_at_limit" in run
        or any(value and side for value, side in frequent_values(values))
        for name, values in fields.items()
    )


def _agree(weak: Equation, joint: Equation) -> bool:
    return weak.major.keys() == joint.major.keys() and all(
        np.all(np.abs(weak.major[term] - value) <= SYSTEMATIC * np.abs(value) + joint.stderr[term])
        for term, value in joint.major.items()
    )
