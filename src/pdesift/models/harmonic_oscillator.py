"""The quantum harmonic oscillator, i u_t = -u_xx/2 + x^2 u/2: a wave packet that swings."""

import numpy as np

from pdesift.models.definition import Axis, Model

MODEL = Model(
    title="Harmonic oscillator",
    equations={"u_t": {"u_xx": 0.5j, "x**2*u": -0.5j}},
    grid={"t": Axis(0, 10, 401), "x": Axis(-7.5, 7.5, 512)},
    start=lambda x: np.exp(-0.2 * (x - 1) ** 2),
    step=0.0016,
)
