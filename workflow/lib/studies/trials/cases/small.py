"""Few frames, few or irregular points, or frames that are far apart."""

from dataclasses import replace
from functools import partial

import numpy as np

from workflow.lib.studies.trials.cases.control import TYPICAL
from workflow.lib.studies.trials.periodic import Box, Evolution, Start
from workflow.lib.studies.trials.problem import Case, Problem, generator, with_noise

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


def irregular(case: Case, seed: int) -> Problem:
    """45 sensors, each up to a third of their spacing from its place on an even grid."""
    whole = case(seed)
    places = (np.arange(45) + 0.5 + generator(seed).uniform(-1, 1, 45) / 3) / 45
    return replace(
        whole, data=whole.data.interp(x=places * whole.data.x.values[-1], method="cubic")
    )


def joined(case: Case, seed: int) -> Problem:
    """The sensors are joined by straight lines, and saved on a finer grid."""
    few = case(seed)
    x = few.data.x.values
    return replace(few, data=few.data.interp(x=np.linspace(x[0], x[-1], 256)))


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

IRREGULAR = with_noise(
    {f"irregular45/{n}": partial(irregular, c) for n, c in TYPICAL.items()}, 0.02
)

CASES = (
    with_noise(PARTS | SLOW_CAMERAS, 0.02)
    | IRREGULAR
    | {f"joined/{n}+2%": partial(joined, IRREGULAR[f"irregular45/{n}+2%"]) for n in TYPICAL}
)
