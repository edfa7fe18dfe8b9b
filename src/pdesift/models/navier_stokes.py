"""The wake of a cylinder at Reynolds number 100: vorticity `w`, and velocity (`u`, `v`).

The default grid lies downstream of the cylinder, which is centred on the origin. A grid may take
in the cylinder too, but within a diameter of its centre the equation does not hold.
"""

import numpy as np

from pdesift.core.errors import InputError
from pdesift.models._cylinder_flow import FRINGE_START, INFLOW, WIDTH, CylinderFlow
from pdesift.models.definition import Axis, Model

COARSEST = 6


def vorticity_equation(viscosity: float) -> dict[str, float]:
    return {"w_xx": viscosity, "w_yy": viscosity, "u*w_x": -1.0, "v*w_y": -1.0}


def shed_vortices(
    model: Model, *, resolution: int = 20, spin_up: float = 40.0, settling: float = 10.0
) -> dict[str, np.ndarray]:
    """The flow on the model's grid, solved with `resolution` cells per diameter.

    Before time zero, the shedding develops for `spin_up` on a grid of half that resolution, and
    then adjusts to the full one for `settling`.
    """
    times, x, y = model.coordinates().values()
    viscosity = model.equations["w_t"]["w_xx"]
    if not isinstance(viscosity, float) or model.equations["w_t"] != vorticity_equation(viscosity):
        raise InputError("In the wake only the viscosity can change: set w_xx and w_yy alike.")
    if resolution < COARSEST or min(spin_up, settling, times[0]) < 0:
        raise InputError(f"The wake needs a `resolution` from {COARSEST}, and no negative time.")
    if x[0] < INFLOW or x[-1] > FRINGE_START or np.abs(y).max() > WIDTH / 2:
        raise InputError(
            f"The wake is solved for x from {INFLOW:g} to {FRINGE_START:g} and y within "
            f"{WIDTH / 2:g} of zero: choose spans inside those."
        )
    flow = CylinderFlow(max(resolution // 2, COARSEST), viscosity)
    flow.advance(spin_up)
    flow = flow.refined(resolution)
    fields = np.empty((3, len(times), len(x), len(y)))
    for index, interval in enumerate(np.diff(times, prepend=-settling)):
        flow.advance(interval)
        fields[:, index] = flow.sample(x, y)
    if not np.isfinite(fields).all():
        raise InputError("The wake diverged: raise `resolution`, or the viscosity.")
    return dict(zip("wuv", fields, strict=True))


MODEL = Model(
    title="Navier-Stokes",
    equations={"w_t": vorticity_equation(0.01)},
    grid={"t": Axis(0, 30, 151), "x": Axis(1.2, 7.6, 160), "y": Axis(-1.8, 1.8, 90)},
    solver=shed_vortices,
    solver_inputs=("u", "v"),
)
