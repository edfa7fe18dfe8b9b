"""Burgers' equation with a nonlinear term that oscillates in time (Rudy et al. 2019)."""

import numpy as np

from pdesift.models.definition import Axis, Model, Varying

MODEL = Model(
    title="Parametric Burgers",
    equations={"u_t": {"u*u_x": Varying("t", lambda t: -(1 + np.sin(t) / 4)), "u_xx": 0.1}},
    grid={"t": Axis(0, 10, 256), "x": Axis(-8, 8, 256)},
    start=lambda x: np.exp(-((x + 1) ** 2)),
    integrator="odeint",
)
