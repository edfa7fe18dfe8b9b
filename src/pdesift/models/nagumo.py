"""The Nagumo equation, u_t = 0.05 u_xx + u (1 - u) (u - 0.3): fronts between two stable states."""

from pdesift.models._random import random_start
from pdesift.models.definition import Axis, Model

MODEL = Model(
    title="Nagumo",
    equations={"u_t": {"u_xx": 0.05, "u": -0.3, "u**2": 1.3, "u**3": -1.0}},
    grid={"t": Axis(0, 15, 151), "x": Axis(0, 30, 256)},
    start=random_start(modes=8, size=0.8, mean=0.35),
    step=0.02,
)
