"""Equations that are no polynomial with constant coefficients, or not of first order in time."""

from dataclasses import replace

import numpy as np
from scipy import linalg, special

from workflow.lib.studies.trials.periodic import Box, Evolution, Start, string
from workflow.lib.studies.trials.problem import Case, Problem, field_of, generator, with_noise


def annulus(seed: int) -> Problem:
    """Radial conduction between insulated walls, by finite volumes."""
    t, dx = np.linspace(0, 5, 101), 0.05
    x, difference = 3 + dx * (np.arange(200) + 0.5), np.diff(np.eye(200), axis=0) / dx
    conduction = -0.1 * (difference.T * (x[1:] - dx / 2)) @ difference / x[:, None]
    step, rows = linalg.expm(conduction * t[1]), [Start().draw(generator(seed), len(x))]
    for _ in t[1:]:
        rows.append(step @ rows[-1])
    return Problem(field_of(np.array(rows), t, x), {"u_t": "0.1*(u_xx + u_x/x)"})


def option_price(seed: int) -> Problem:
    """A European call by Black and Scholes, which is the same for every seed."""
    t, x = np.linspace(0, 0.95, 200)[:, None], np.linspace(50, 150, 300)
    spread = 0.3 * np.sqrt(1 - t)
    upper = (np.log(x / 100) + 0.055 * (1 - t)) / spread
    u = x * special.ndtr(upper) - 100 * np.exp(-0.01 * (1 - t)) * special.ndtr(upper - spread)
    return Problem(field_of(u, t, x), {"u_t": "0.01*u - 0.01*x*u_x - 0.045*x**2*u_xx"})


def viscosity_sweep(seed: int) -> Problem:
    """Three runs, each with its viscosity as a scalar variable."""
    runs = [
        Evolution({"u*u_x": -1, "u_xx": nu})(seed + index).data.to_dataset().assign(nu=nu)
        for index, nu in enumerate((0.06, 0.1, 0.2))
    ]
    return Problem(runs, {"u_t": {"u*u_x": -1, "nu*u_xx": 1}})


def unasked_wave(seed: int) -> Problem:
    return replace(string({"u_xx": 1.69}, seed), options={})


POSITIVE = Start(8, 0.95, 1)
FORMS: dict[str, Case] = {
    "sin_u": Evolution("0.1*u_xx + sin(u)", Start(8, 3), Box(duration=2)),
    "exp_u": Evolution("0.1*u_xx - 0.3*exp(u)", Start(8), Box(duration=2)),
    "monod": Evolution("0.1*u_xx - 0.5*u/(1 + u)", POSITIVE, Box(duration=3)),
    "radiation": Evolution("0.1*u_xx - 0.1*u**4", POSITIVE, Box(duration=3)),
    "exp_diffusion": Evolution("0.1*d_x(exp(0.7*u)*u_x)", Start(6), Box(steps=30)),
    "heater": Evolution("0.1*u_xx + 0.1*exp(-(x - 9)**2)", Start(8)),
    "varying_viscosity": Evolution("-u*u_x + (0.1 + 0.04*sin(pi*x/10))*u_xx", box=Box(steps=16)),
    "forcing_strong": Evolution("-u*u_x + 0.1*u_xx + 0.2*sin(3*pi*(x - t)/10)", vary="x,t"),
    "varying_xt": Evolution(
        "(0.1 + 0.04*sin(pi*(x - 4*t)/10))*u_xx + 0.004*pi*cos(pi*(x - 4*t)/10)*u_x",
        Start(8),
        Box(steps=16),
        vary="x,t",
    ),
    "conductivity": Evolution(
        "0.1*(1 + 0.5*sin(x)*cos(y))*(u_xx + u_yy)",
        box=Box(2 * np.pi, (48, 48), duration=2, frames=60, steps=4),
        vary="x,y",
    ),
    "annulus": annulus,
    "unasked_wave": unasked_wave,
}

CASES = with_noise(FORMS, 0.02) | {"option_price": option_price, "viscosity_sweep": viscosity_sweep}
