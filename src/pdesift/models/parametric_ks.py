"""The Kuramoto-Sivashinsky equation with coefficients that vary in x (Rudy et al. 2019)."""

import numpy as np

from pdesift.models.definition import Axis, Model, Varying

MODEL = Model(
    title="Parametric KS",
    equations={
        "u_t": {
            "u*u_x": Varying("x", lambda x: 1 + np.sin(2 * np.pi * x / 20) / 4),
            "u_xx": Varying("x", lambda x: -1 + np.exp(-((x - 2) ** 2) / 5) / 4),
            "u_xxxx": Varying("x", lambda x: -1 - np.exp(-((x + 2) ** 2) / 5) / 4),
        }
    },
    grid={"t": Axis(0, 200, 1024), "x": Axis(-20, 20, 512)},
    start=lambda x: np.exp(-(x**2)),
    step=0.0125,
    warm_up=0.5,
)
