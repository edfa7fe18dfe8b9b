"""A temperature near 300 K, carried at a speed of 0.2 (u - 297): a field with a large offset."""

from pdesift.models._random import random_start
from pdesift.models.definition import Axis, Model

MODEL = Model(
    title="Warm current",
    equations={"u_t": {"u_x": 59.4, "u*u_x": -0.2, "u_xx": 0.08}},
    grid={"t": Axis(0, 5, 161), "x": Axis(0, 10, 256)},
    start=random_start(modes=5, size=4, mean=300),
    step=0.0008,
)
