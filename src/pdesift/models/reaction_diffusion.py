"""The lambda-omega reaction-diffusion system, with lambda = 1 - A^2 and omega = -A^2: a spiral."""

import numpy as np

from pdesift.models.definition import Axis, Model


def spiral(x: np.ndarray, y: np.ndarray) -> dict[str, np.ndarray]:
    radius, angle = np.hypot(x, y), np.arctan2(y, x)
    wave = np.tanh(radius) * np.exp(1j * (angle - radius))
    return {"u": wave.real, "v": wave.imag}


MODEL = Model(
    title="Reaction-diffusion",
    equations={
        "u_t": {"u_xx": 0.1, "u_yy": 0.1, "u": 1, "u**3": -1, "u*v**2": -1, "u**2*v": 1, "v**3": 1},
        "v_t": {
            "v_xx": 0.1,
            "v_yy": 0.1,
            "v": 1,
            "u**3": -1,
            "u*v**2": -1,
            "u**2*v": -1,
            "v**3": -1,
        },
    },
    grid={"t": Axis(0, 10, 201), "x": Axis(-10, 10, 256), "y": Axis(-10, 10, 256)},
    start=spiral,
    step=0.025,
)
