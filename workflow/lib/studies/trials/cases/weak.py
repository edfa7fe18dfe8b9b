"""True terms that are small beside the others."""

from dataclasses import replace
from functools import partial

from workflow.lib.studies.trials.cases.control import TEXTBOOK
from workflow.lib.studies.trials.periodic import Box, Evolution, Start, string
from workflow.lib.studies.trials.problem import Case, with_noise

# A textbook equation, the term that it gains, and that term's coefficients.
ADDITIONS = [
    ("advdiff", "u_xxx", (-0.001, -0.005, -0.02)),
    ("advdiff", "u", (-0.001, -0.01)),
    ("advdiff", "u*u_x", (-0.003, -0.03)),
    ("burgers", "u_xxx", (-1e-4, -5e-4, -2e-3)),
    ("burgers", "u", (-3e-4, -3e-3)),
    ("heat", "u_xxxx", (-2e-4, -1e-3, -4e-3)),
    ("kdv", "u_xx", (1e-4, 1e-3)),
    ("fisher", "u**3", (-0.01, -0.1)),
]


def with_term(case: Evolution, term: str, coefficient: float) -> Evolution:
    assert not isinstance(case.rhs, str)
    return replace(case, rhs={**case.rhs, term: coefficient})


# In the laboratory's frame, the drift or the tension dwarfs the terms that make the physics.
LABORATORY: dict[str, Case] = {
    "tank_kdv": Evolution(
        {"u_x": -1, "u*u_x": -1.5, "u_xxx": -1 / 6},
        Start(6, 0.05),
        Box(150, duration=60, frames=201),
    ),
    "fast_kdv": Evolution(
        {"u_x": -10, "u*u_x": -1, "u_xxx": -0.05}, Start(3), Box(duration=2, frames=201, steps=10)
    ),
    "high_peclet": Evolution({"u_x": -1, "u_xx": 0.002}, Start(6), Box(duration=20, frames=201)),
    "stiff_string": partial(string, {"u_xx": 1, "u_xxxx": -0.005}),
    "damped_string": partial(string, {"u_xx": 1, "u_t": -0.01}),
}

CASES = with_noise(LABORATORY, 0.01) | {
    f"{name}/{term}={coefficient:g}": with_term(TEXTBOOK[name], term, coefficient)
    for name, term, coefficients in ADDITIONS
    for coefficient in coefficients
}
