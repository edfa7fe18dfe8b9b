"""The Kardar-Parisi-Zhang equation without its forcing: a surface that grows along its normal."""

from pdesift.models._random import random_start
from pdesift.models.definition import Axis, Model

MODEL = Model(
    title="KPZ",
    equations={"u_t": {"u_x**2": 0.5, "u_xx": 0.2}},
    grid={"t": Axis(0, 4, 151), "x": Axis(0, 20, 256)},
    start=random_start(modes=6, size=1.5),
    step=0.005,
)
