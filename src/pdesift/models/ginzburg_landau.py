"""The complex Ginzburg-Landau equation, whose coefficients have real and imaginary parts."""

import numpy as np

from pdesift.models._random import random_waves
from pdesift.models.definition import Axis, Model


def start(x: np.ndarray, *, seed: int = 0) -> np.ndarray:
    return random_waves(x, seed, 8) + 1j * random_waves(x, seed, 8, stream=1)


MODEL = Model(
    title="Ginzburg-Landau",
    equations={"u_t": {"u": 1.0, "u_xx": 1 + 1.5j, "abs(u)**2*u": -1 + 1.2j}},
    grid={"t": Axis(0, 15, 201), "x": Axis(0, 60, 256)},
    start=start,
    step=0.01,
)
