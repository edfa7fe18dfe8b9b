"""The porous medium equation, u_t = 0.05 (u^2)_xx: diffusion that grows with the density."""

from pdesift.models._random import random_start
from pdesift.models.definition import Axis, Model

MODEL = Model(
    title="Porous medium",
    equations={"u_t": {"u*u_xx": 0.1, "u_x**2": 0.1}},
    grid={"t": Axis(0, 3, 151), "x": Axis(0, 10, 200)},
    start=random_start(modes=6, size=0.9, mean=1),
    step=0.001,
)
