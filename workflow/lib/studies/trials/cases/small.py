"""Few frames, few points, or frames that are far apart."""

from dataclasses import replace
from functools import partial

import numpy as np

from workflow.lib.studies.trials.cases.control import TYPICAL
from workflow.lib.studies.trials.periodic import Box, Evolution, Start
from workflow.lib.studies.trials.problem import Case, Problem, with_noise

# The frames and points that are kept.
CUTS = {
    "frames12": np.s_[30:42, :],
    "frames13_sparse": np.s_[:101:8, :],
    "points12_window": np.s_[:, 100:148:4],
    "points32": np.s_[:, ::8],
    "20x20": np.s_[:80:4, 60:140:4],
}
# Processes that a slow camera resolves in space only.
FAST = {"drift": {"u_x": -1, "u_xx": 0.005}, "heat": {"u_xx": 1.0}}


def cut(case: Case, kept: tuple[slice, ...], seed: int) -> Problem:
    whole = case(seed)
    return replace(whole, data=whole.data[kept])


PARTS: dict[str, Case] = {
    f"{name}/{field}": partial(cut, case, kept)
    for name, kept in CUTS.items()
    for field, case in TYPICAL.items()
}
SLOW_CAMERAS: dict[str, Case] = {
    f"slow_camera{span}/{name}": Evolution(terms, Start(8), Box(duration=span, frames=41, steps=1))
    for span in (20, 80)
    for name, terms in FAST.items()
}

CASES = with_noise(PARTS | SLOW_CAMERAS, 0.02)
