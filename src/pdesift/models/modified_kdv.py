"""The modified Korteweg-de Vries equation: dispersion with a cubic flux."""

from pdesift.models._random import random_start
from pdesift.models.definition import Axis, Model

MODEL = Model(
    title="Modified KdV",
    equations={"u_t": {"u**2*u_x": -6.0, "u_xxx": -1.0}},
    grid={"t": Axis(0, 4, 201), "x": Axis(0, 40, 384)},
    start=random_start(modes=6, size=0.7),
    step=0.002,
)
