"""The Cahn-Hilliard equation, u_t = (u^3 - u - 0.5 u_xx)_xx: two phases separate."""

from pdesift.models._random import random_start
from pdesift.models.definition import Axis, Model

MODEL = Model(
    title="Cahn-Hilliard",
    equations={"u_t": {"u**2*u_xx": 3.0, "u*u_x**2": 6.0, "u_xx": -1.0, "u_xxxx": -0.5}},
    grid={"t": Axis(0, 15, 161), "x": Axis(0, 40, 256)},
    start=random_start(modes=8, size=0.8),
    step=0.005,
)
