"""The Korteweg-de Vries equation: solitons that travel at speeds of twice their heights."""

from collections.abc import Sequence

import numpy as np

from pdesift.models.definition import Axis, Model


def solitons(
    x: np.ndarray, *, speeds: Sequence[float] = (1.0, 0.5), centres: Sequence[float] = (-20.0, 5.0)
) -> np.ndarray:
    pairs = zip(speeds, centres, strict=True)
    return np.sum([c / 2 / np.cosh(np.sqrt(c) / 2 * (x - x0)) ** 2 for c, x0 in pairs], axis=0)


MODEL = Model(
    title="KdV",
    equations={"u_t": {"u*u_x": -6.0, "u_xxx": -1.0}},
    grid={"t": Axis(0, 20, 201), "x": Axis(-30, 30, 512)},
    start=solitons,
    step=0.005,
)
