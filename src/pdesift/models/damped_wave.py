"""A damped wave with a cubic restoring force: second order in time."""

from pdesift.models._random import random_start
from pdesift.models.definition import Axis, Model

MODEL = Model(
    title="Damped wave",
    equations={"u_tt": {"u_xx": 1.0, "u_t": -0.2, "u**3": -1.0}},
    grid={"t": Axis(0, 10, 201), "x": Axis(0, 20, 256)},
    start=random_start(modes=6, size=1.5),
    step=0.01,
)
