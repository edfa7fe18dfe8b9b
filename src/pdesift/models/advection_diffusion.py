"""Advection and diffusion, u_t = (c u)_x + 0.1 u_xx, with c varying in x (Rudy et al. 2019)."""

import numpy as np

from pdesift.models.definition import Axis, Model, Varying

WAVENUMBER = 2 * np.pi / 5

MODEL = Model(
    title="Advection-diffusion",
    equations={
        "u_t": {
            "u": Varying("x", lambda x: -WAVENUMBER * np.sin(WAVENUMBER * x)),
            "u_x": Varying("x", lambda x: -1.5 + np.cos(WAVENUMBER * x)),
            "u_xx": 0.1,
        }
    },
    grid={"t": Axis(0, 5, 256), "x": Axis(-5, 5, 256)},
    start=lambda x: np.cos(WAVENUMBER * x),
    integrator="odeint",
)
