"""Textbook equations on good grids. Other families damage, cut or sample these fields."""

from functools import cache, partial

from workflow.lib.studies.trials.periodic import Box, Evolution, Start
from workflow.lib.studies.trials.problem import Case, with_noise

HEAT = {"u_xx": 0.1}
DRIFT = {"u_x": -1, "u_xx": 0.1}
BURGERS = {"u*u_x": -1, "u_xx": 0.1}
FISHER = {"u_xx": 0.1, "u": 1, "u**2": -1}

TEXTBOOK = {
    "heat": Evolution(HEAT, Start(8), Box(steps=1)),
    "advdiff": Evolution(DRIFT, Start(6), Box(steps=1)),
    "burgers": Evolution(BURGERS),
    "fisher": Evolution(FISHER, Start(8, 0.29, 0.3), Box(duration=4, steps=2)),
    "kdv": Evolution({"u*u_x": -1, "u_xxx": -0.05}, Start(3), Box(steps=20)),
    "ks": Evolution(
        {"u*u_x": -1, "u_xx": -1, "u_xxxx": -1}, Start(6, 2), Box(60, duration=50, frames=151)
    ),
}
# Many cases share each of these fields, so none may change one in place.
CLEAN: dict[str, Case] = {name: cache(partial(case)) for name, case in TEXTBOOK.items()}
# A linear, a nonlinear and a chaotic field.
TYPICAL = {name: CLEAN[name] for name in ("heat", "burgers", "ks")}

CASES = with_noise(CLEAN, 0.1)
