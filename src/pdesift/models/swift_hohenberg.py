"""The Swift-Hohenberg equation, u_t = 0.5 u - (1 + d_xx)^2 u - u^3: stripes form."""

from pdesift.models._random import random_start
from pdesift.models.definition import Axis, Model

MODEL = Model(
    title="Swift-Hohenberg",
    equations={"u_t": {"u": -0.5, "u_xx": -2.0, "u_xxxx": -1.0, "u**3": -1.0}},
    grid={"t": Axis(0, 10, 161), "x": Axis(0, 50, 256)},
    start=random_start(modes=12),
    step=0.01,
)
