"""Flaws of instruments on the textbook fields. A number in a name is a percentage, or bits."""

from functools import partial

import numpy as np

from workflow.lib.studies.trials import instruments
from workflow.lib.studies.trials.cases.control import CLEAN, TYPICAL
from workflow.lib.studies.trials.instruments import Flaw, blurred, rounded, salted, white

FLAWS = {
    "quant6": Flaw(lambda u, rng: rounded(u, 6)),
    "quant8": Flaw(lambda u, rng: rounded(u, 8)),
    "clip3": Flaw(lambda u, rng: np.minimum(u + white(u, rng), np.quantile(u, 0.97))),
    "clip10_noise10": Flaw(lambda u, rng: np.minimum(u + white(u, rng, 0.1), np.quantile(u, 0.9))),
    "gain10": Flaw(lambda u, rng: u * rng.normal(1, 0.1, u.shape[1]) + white(u, rng)),
    "offset10": Flaw(lambda u, rng: u + rng.normal(0, 0.1 * u.std(), u.shape[1]) + white(u, rng)),
    "flicker2": Flaw(lambda u, rng: u * rng.normal(1, 0.02, (len(u), 1)) + white(u, rng)),
    "mult10": Flaw(instruments.multiplied, "signal-dependent"),
    "student2": Flaw(lambda u, rng: u + 0.1 * u.std() * rng.standard_t(2, u.shape)),
    "corr_x": Flaw(lambda u, rng: u + blurred(u, rng, 0.1, (0, 3)), "correlated"),
    "corr_xt": Flaw(lambda u, rng: u + blurred(u, rng, 0.1, (2, 2)), "correlated"),
    "corr_xt_white": Flaw(
        lambda u, rng: u + blurred(u, rng, 0.05, (3, 5)) + white(u, rng, 0.05), "correlated"
    ),
    "jitter_t": Flaw(instruments.jittered),
    "stuck3": Flaw(instruments.stuck),
    "dup_replace": Flaw(instruments.repeated),
    "salt10": Flaw(partial(salted, share=0.1)),
    "salt20": Flaw(partial(salted, share=0.2)),
    "salt30": Flaw(partial(salted, share=0.3)),
    "dropout20": Flaw(lambda u, rng: (u + white(u, rng, 0.05)) * (rng.random(u.shape) > 0.2)),
    "outliers40": Flaw(lambda u, rng: u + white(u, rng, 5) * (rng.random(u.shape) < 0.4)),
    "hum": Flaw(instruments.humming),
    "blotches": Flaw(instruments.blotched),
    "rumble": Flaw(instruments.disturbed),
    "interpolated": Flaw(instruments.interpolated, "correlated"),
    "gauss100": Flaw(lambda u, rng: u + white(u, rng, 1), "white"),
}

CASES = {
    f"{name}/{field}": flaw.on(case)
    for name, flaw in FLAWS.items()
    for field, case in TYPICAL.items()
} | {"uneven_noise/burgers": Flaw(instruments.uneven).on(CLEAN["burgers"])}
