"""Burgers' equation: a Gaussian pulse that steepens and decays."""

import numpy as np

from pdesift.models.definition import Axis, Model

MODEL = Model(
    title="Burgers",
    equations={"u_t": {"u*u_x": -1.0, "u_xx": 0.1}},
    grid={"t": Axis(0, 10, 101), "x": Axis(-8, 8, 256)},
    start=lambda x: np.exp(-((x + 2) ** 2)),
    integrator="odeint",
)
