"""Fields that obey no short local equation: nonlocal, random, delayed or partly hidden ones."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.fft import irfft, rfft
from scipy import ndimage
from scipy.integrate import solve_ivp

from workflow.lib.studies.trials.cases.control import TEXTBOOK
from workflow.lib.studies.trials.cases.system import vorticity
from workflow.lib.studies.trials.periodic import Box, Start
from workflow.lib.studies.trials.problem import Problem, field_of, generator, with_noise

BOX = Box()
K = BOX.wavenumbers


def linear(symbol: np.ndarray, seed: int) -> Problem:
    """Each wave grows at the rate that `symbol` gives for its wavenumber."""
    start = rfft(Start(8).draw(generator(seed), *BOX.shape))
    return Problem(field_of(irfft(start * np.exp(symbol * BOX.t[:, None])), BOX.t, BOX.x), None)


def integrated(
    rate: Callable[[np.ndarray], np.ndarray], start: Start, box: Box, seed: int
) -> Problem:
    first, span = start.draw(generator(seed), *box.shape), (0, box.duration)
    solution = solve_ivp(lambda t, u: rate(u), span, first, t_eval=box.t, rtol=1e-10, atol=1e-12)
    return Problem(field_of(solution.y.T, box.t, box.x), None)


def whitham(u: np.ndarray) -> np.ndarray:
    """Shallow water waves with their full dispersion."""
    return irfft(-1j * np.sqrt(K * np.tanh(K)) * rfft(u) - 0.5j * K * rfft(u**2))


def nonlocal_fisher(u: np.ndarray) -> np.ndarray:
    """A population that competes with its neighbourhood."""
    return irfft(-0.1 * K**2 * rfft(u)) + u * (1 - ndimage.gaussian_filter1d(u, 5, mode="wrap"))


def stochastic_heat(seed: int) -> Problem:
    """The forcing is smooth in space and white in time."""
    rng, step = generator(seed), BOX.t[1] / BOX.steps
    rows, kick = [Start(8).draw(rng, *BOX.shape)], Start(12, 0.2 * step**0.5)
    for _ in range((BOX.frames - 1) * BOX.steps):
        rows.append(irfft(rfft(rows[-1]) * np.exp(-0.1 * step * K**2)) + kick.draw(rng, *BOX.shape))
    return Problem(field_of(np.array(rows[:: BOX.steps]), BOX.t, BOX.x), None)


def delayed(seed: int) -> Problem:
    """Hutchinson's equation, u_t = 0.1 u_xx + u (1 - u(t - 1)), after one delay has passed."""
    box, step, lag = Box(shape=(128,)), 0.005, 200
    rows = [Start(8, 0.29, 0.3).draw(generator(seed), *box.shape)] * (lag + 1)
    for _ in range(6 * lag):
        grown = rows[-1] * np.exp(step * (1 - (rows[-1 - lag] + rows[-lag]) / 2))
        rows.append(irfft(rfft(grown) * np.exp(-0.1 * step * box.wavenumbers**2)))
    return Problem(field_of(np.array(rows[2 * lag :: 10]), box.t, box.x), None)


def hidden_inhibitor(seed: int) -> Problem:
    """FitzHugh-Nagumo, of whose two fields only one is seen."""
    rng, equations = generator(seed), {"u_t": "0.1*u_xx + u - u**3 - v", "v_t": "0.1*u - 0.05*v"}
    starts = {"u": Start(6).draw(rng, *BOX.shape), "v": Start(3, 0.2).draw(rng, *BOX.shape)}
    return Problem(BOX.solve(equations, starts).u, None)


def mixture(seed: int) -> Problem:
    """The sum of two populations that diffuse at different rates."""
    return Problem(linear(-0.15 * K**2, seed).data + linear(-0.05 * K**2, seed).data, None)


def vorticity_alone(seed: int) -> Problem:
    return Problem(vorticity(seed).data[["w"]], None)


CASES = {
    **with_noise(
        {
            "fractional1.5": partial(linear, -0.1 * K**1.5),
            "whitham": partial(integrated, whitham, Start(4, 0.15), BOX),
            "kernel": partial(linear, np.exp(-((0.5 * K) ** 2) / 2) - 1),
            "stochastic_heat": stochastic_heat,
            "delay1": delayed,
            "hidden_fhn": hidden_inhibitor,
            "hidden_mixture": mixture,
        },
        0.02,
    ),
    **with_noise({"vorticity_alone": vorticity_alone}, 0.05),
    # In noise, this equation's long-wave expansion would be as good as the truth.
    "nonlocal_fisher": partial(
        integrated, nonlocal_fisher, TEXTBOOK["fisher"].start, TEXTBOOK["fisher"].box
    ),
}
