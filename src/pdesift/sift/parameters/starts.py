"""Start values for the parameters, from a smoothed field and its derivatives at some points."""

from collections.abc import Mapping

import numpy as np
from scipy.optimize import least_squares

from pdesift.core.calculus import derivative_by
from pdesift.core.formulas import Formulas
from pdesift.core.terms import Variable, evaluate_sum, variables_of

POINTS = 1500
# Parameters that enter nonlinearly are tried from this many starts. A later one must do so much
# better than the earlier ones, which are nearer to plain positive values.
TRIES, BETTER = 12, 0.98
Values = Mapping[Variable, np.ndarray]


def natural_scales(formulas: Formulas, at: Values) -> np.ndarray:
    """The sizes at which all terms are about equal, and functions get arguments of about 1."""
    powers, others = formulas.balances()
    sizes = {v: float(np.sqrt(np.mean(np.abs(values) ** 2))) or 1.0 for v, values in at.items()}
    logs = np.array([sum(p * np.log(sizes[v]) for v, p in each.items()) for each in others])
    return np.exp(np.linalg.lstsq(powers, -logs)[0])


def plain_start(formulas: Formulas, scales: np.ndarray) -> np.ndarray:
    """The user's values, or else the natural ones, inside the bounds."""
    lower, upper = formulas.lower, formulas.upper
    margin = np.minimum(0.1 * (upper - lower), 0.1 * scales)
    natural = np.where(upper <= 0, -scales, scales).clip(lower + margin, upper - margin)
    return np.where(np.isnan(formulas.start), natural, formulas.start)


def regressed_start(formulas: Formulas, at: Values, scales: np.ndarray) -> np.ndarray:
    """The least-squares fit of the equations at the points. The user's values stay as given."""
    start, free = plain_start(formulas, scales), np.isnan(formulas.start)
    if not free.any():
        return start
    units = [np.linalg.norm(at[lhs]) or 1.0 for lhs in formulas.sides]
    expressions = formulas.residuals

    def residuals(scaled: np.ndarray) -> np.ndarray:
        values = start.copy()
        values[free] = scaled * scales[free]
        known = {**at, **dict(zip(formulas.parameters, values, strict=True))}
        parts = [
            evaluate_sum(e, known.__getitem__) / u for e, u in zip(expressions, units, strict=True)
        ]
        # The last entries keep what the points do not determine near its natural size.
        whole = np.r_[np.concatenate(parts).view(float), 1e-3 * (scaled - (start / scales)[free])]
        return np.nan_to_num(whole, nan=0.1, posinf=0.1, neginf=-0.1).clip(-1e6, 1e6)

    rng, best = np.random.default_rng(0), None
    bounds = ((formulas.lower / scales)[free], (formulas.upper / scales)[free])
    for attempt in range(1 if _is_linear(formulas) else TRIES):
        factors = 10 ** rng.uniform(-1, 1, free.sum()) if attempt else 1.0
        signs = rng.choice([-1, 1], free.sum()) if attempt >= TRIES / 3 else 1
        first = ((start / scales)[free] * factors * signs).clip(*bounds)
        found = least_squares(residuals, first, bounds=bounds, ftol=1e-4, max_nfev=40)
        if best is None or found.cost < BETTER * best.cost:
            best = found
    assert best is not None
    start[free] = best.x * scales[free]
    return start


def _is_linear(formulas: Formulas) -> bool:
    slopes = (derivative_by(e, p) for e in formulas.residuals for p in formulas.parameters)
    return all(variables_of(slope).isdisjoint(formulas.parameters) for slope in slopes)
