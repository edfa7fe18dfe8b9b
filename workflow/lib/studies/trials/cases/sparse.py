"""Tables of a few samples: scattered points, a few frames or a few sensors."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from workflow.lib.studies.sampling.measuring import measure
from workflow.lib.studies.trials.cases.control import CLEAN
from workflow.lib.studies.trials.cases.flaw import FLAWS
from workflow.lib.studies.trials.problem import Case, Problem, generator

# The arguments of `measure`.
SAMPLINGS: dict[str, dict[str, Any]] = {
    "200points+1%": {"points": 200, "noise": 0.01},
    "500points+10%": {"points": 500, "noise": 0.1},
    "2000points+10%+outliers": {"points": 2000, "noise": 0.1, "outliers": 5},
    "5000points+50%": {"points": 5000, "noise": 0.5},
    "5frames+2%": {"frames": 5, "noise": 0.02},
}


def sampled(case: Case, sampling: Mapping[str, Any], seed: int) -> Problem:
    whole = case(seed)
    samples = measure(whole.data.assign_attrs(role="field").to_dataset(), seed=seed, **sampling)
    table = samples if isinstance(samples, pd.DataFrame) else samples.to_dataframe().reset_index()
    return replace(whole, data=table, noise="other" if "outliers" in sampling else "white")


def probed(case: Case, step: int, count: int, seed: int) -> Problem:
    """A row of sensors, this many cells apart."""
    whole = case(seed)
    return replace(whole, data=whole.data[:, 60 : 60 + step * count : step])


def point_cloud(seed: int) -> Problem:
    """Two puffs in a wind, exactly, at places and times that lie on no grid."""
    rng = generator(seed)
    t, x, y = rng.uniform((0, -1.5, -1.5), (1, 1.5, 1.5), (20000, 3)).T
    u = np.zeros_like(t)
    for height, x0, y0, area in ((1, -0.6, 0.2, 0.2), (0.7, -0.2, -0.4, 0.12)):
        grown = area + 0.2 * t
        u += height * area / grown * np.exp(-((x - x0 - 0.5 * t) ** 2 + (y - y0) ** 2) / grown)
    table = pd.DataFrame({"t": t, "x": x, "y": y, "u": rng.normal(u, 0.05 * u.std())})
    return Problem(table, {"u_t": {"u_x": -0.5, "u_xx": 0.05, "u_yy": 0.05}}, noise="white")


CASES = {
    **{
        f"{name}/{field}": partial(sampled, CLEAN[field], sampling)
        for name, sampling in SAMPLINGS.items()
        for field in ("heat", "advdiff", "burgers", "fisher", "kdv")
    },
    # Eleven sensors cannot resolve the other fields, which have shorter waves.
    "11sensors+2%/burgers": partial(sampled, CLEAN["burgers"], {"sensors": 11, "noise": 0.02}),
    **{
        f"{count}sensors/{flaw}/{field}": FLAWS[flaw].on(partial(probed, CLEAN[field], step, count))
        for count, step, field in ((10, 8, "heat"), (16, 6, "fisher"))
        for flaw in ("clip3", "stuck3", "offset10", "gain10")
    },
    "10000points+10%/ks": partial(sampled, CLEAN["ks"], {"points": 10000, "noise": 0.1}),
    "20000points+5%/plane": point_cloud,
}
