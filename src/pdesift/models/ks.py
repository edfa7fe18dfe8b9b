"""The Kuramoto-Sivashinsky equation, from the start of Kassam and Trefethen (2005): chaos."""

import numpy as np

from pdesift.models.definition import Axis, Model

LENGTH = 32 * np.pi
# The published grid leaves out the left end, not the right one.
FIRST = LENGTH / 1024

MODEL = Model(
    title="KS",
    equations={"u_t": {"u*u_x": -1.0, "u_xx": -1.0, "u_xxxx": -1.0}},
    grid={"t": Axis(0, 100, 251), "x": Axis(FIRST, FIRST + LENGTH, 1024)},
    start=lambda x: np.cos(x / 16) * (1 + np.sin(x / 16)),
    step=0.025,
)
