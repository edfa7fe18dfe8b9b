"""The symbol of equations on a grid, from which their stiffness and posedness follow."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from pdesift.core.result import ByTerm, Equation
from pdesift.dynamics.method_of_lines import MethodOfLines
from pdesift.numerics.symbol import Symbol

# Places at which the symbol is evaluated, per sampled time.
PLACES = 100
# The real or imaginary part of a coefficient is negligible under this share of its modulus.
NEGLIGIBLE_PART = 0.02

ILL_POSED = (
    "Ill-posed: ever shorter waves grow ever faster, as under backward diffusion, so the equation "
    "cannot be integrated forward."
)
TRIMMED = (
    "Minor terms or slight parts of complex coefficients were set to zero for this, as they make "
    "the equation ill-posed."
)


def symbol_of(ode: MethodOfLines) -> Symbol:
    places = np.linspace(0, len(ode.grid.free) - 1, PLACES).astype(int)
    entries, count = [], len(ode.linearisations)
    for sample, sensitivities in enumerate(ode.linearisations):
        for row, column, along, values in sensitivities:
            at_all_times = np.outer(np.arange(count) == sample, values[places]).ravel()
            entries.append((row, column, along, at_all_times))
    return Symbol(entries, ode.components, count * PLACES, ode.grid.steps)


def is_ill_posed(ode: MethodOfLines) -> bool:
    return symbol_of(ode).is_ill_posed(float(np.ptp(ode.times)))


def obstacle(ode: MethodOfLines) -> str | None:
    """Why the system gives no rates to integrate, if that is so."""
    if not ode.system.is_explicit:
        return "a right-hand side holds a time derivative that is itself unknown"
    if not np.isfinite(ode.rate(ode.times[0], ode.reference(ode.times[0]))).all():
        return "a term is not finite at the first frame"
    return None


def well_posed(
    equations: Sequence[Equation],
    ode: MethodOfLines,
    discretise: Callable[[Sequence[Equation]], MethodOfLines],
) -> tuple[Sequence[Equation], MethodOfLines] | None:
    """The equations and their `ode`, without negligible parts if only those are ill-posed."""
    if not is_ill_posed(ode):
        return equations, ode
    equations = without_negligible_parts(equations)
    ode = discretise(equations)
    return None if is_ill_posed(ode) else (equations, ode)


def without_negligible_parts(equations: Sequence[Equation]) -> list[Equation]:
    """Drop the minor terms, and the negligible real or imaginary part of each coefficient.

    A fit gives the Schrödinger term i u_xx a slight real part, which is ill-posed if negative.
    """

    def trimmed(value: np.ndarray) -> np.ndarray:
        if not np.iscomplexobj(value):
            return value
        real, imag = (
            p * (abs(p) >= NEGLIGIBLE_PART * abs(value)) for p in (value.real, value.imag)
        )
        return real + 1j * imag

    return [
        replace(e, coefficients=ByTerm({t: trimmed(np.asarray(c)) for t, c in e.major.items()}))
        for e in equations
    ]
