"""A feature on a background of zero, as a camera or a concentration probe sees it."""

from functools import partial

import numpy as np

from workflow.lib.studies.trials.cases.control import DRIFT, FISHER, HEAT
from workflow.lib.studies.trials.cases.flaw import FLAWS
from workflow.lib.studies.trials.instruments import Flaw, counted, magnitude, white
from workflow.lib.studies.trials.periodic import Box
from workflow.lib.studies.trials.problem import Case, Problem, Terms, field_of, generator


def puff(terms: Terms, seed: int) -> Problem:
    """The heat kernel, exactly, which drifts if the terms say so."""
    t, x = np.linspace(1, 6, 101)[:, None], np.linspace(-8, 12, 200)
    centre = generator(seed).random() - terms.get("u_x", 0) * t
    u = np.exp(-((x - centre) ** 2) / (4 * terms["u_xx"] * t)) / np.sqrt(t)
    return Problem(field_of(u, t, x), {"u_t": terms})


def colony(seed: int) -> Problem:
    box, truth = Box(duration=10, steps=4), {"u_t": FISHER}
    start = 0.3 * np.exp(-(((box.x - 10) * generator(seed).uniform(1.5, 2.5)) ** 2))
    return Problem(box.solve(truth, {"u": start}).u, truth)


def speck(place: float, seed: int) -> Problem:
    """Two puffs that fill a hundredth of a long line."""
    t, x = np.linspace(0.1, 1.5, 80)[:, None], np.linspace(0, 300, 4000)
    distance = x - place - 0.2 * generator(seed).random() + DRIFT["u_x"] * t
    u = sum(
        height * np.exp(-((distance - shift) ** 2) / (4 * DRIFT["u_xx"] * age)) / np.sqrt(age)
        for height, shift, age in ((1, 0, t + 0.2), (-0.5, 0.5, t))
    )
    return Problem(field_of(np.asarray(u), t, x), {"u_t": DRIFT})


FEATURES: dict[str, Case] = {
    "spot": partial(puff, HEAT),
    "plume": partial(puff, DRIFT),
    "front": colony,
}
DETECTORS = {
    "white10": Flaw(lambda u, rng: u + white(u, rng, 0.1), "white"),
    "white30": Flaw(lambda u, rng: u + white(u, rng, 0.3), "white"),
    "quant8": FLAWS["quant8"],
    "poisson30": Flaw(partial(counted, peak=30), "signal-dependent"),
    "poisson1000": Flaw(partial(counted, peak=1000), "signal-dependent"),
    "mult10": FLAWS["mult10"],
    "nonnegative": Flaw(lambda u, rng: np.maximum(u + white(u, rng, 0.1), 0)),
    "magnitude": Flaw(magnitude),
}

CASES = {
    f"{name}/{feature}": detector.on(case)
    for name, detector in DETECTORS.items()
    for feature, case in FEATURES.items()
} | {
    f"white10/speck_{name}": DETECTORS["white10"].on(partial(speck, place))
    for name, place in (("at_an_edge", 0.5), ("inside", 127))
}
