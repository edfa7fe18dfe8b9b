"""The nonlinear Schrödinger equation, i u_t = -u_xx/2 - |u|^2 u: a breather."""

import numpy as np

from pdesift.models.definition import Axis, Model

MODEL = Model(
    title="NLS",
    equations={"u_t": {"u_xx": 0.5j, "abs(u)**2*u": 1j}},
    grid={"t": Axis(0, np.pi, 501), "x": Axis(-5, 5, 512)},
    start=lambda x: 2 / np.cosh(x),
    step=4e-4,
)
