"""Whether equations, linearised about the data, could be integrated forward at all."""

from collections.abc import Callable, Mapping

import numpy as np

from pdesift.core.calculus import derivative_by
from pdesift.core.terms import Sum, Variable, evaluate_sum, variables_of
from pdesift.numerics.symbol import Symbol

# The test looks at waves this many times shorter than the data resolves.
BEYOND_THE_DATA = 10.0
# Callers linearise the equations at this many places.
PLACES = 100


def is_ill_posed(
    sides: Mapping[Variable, Sum],
    values: Callable[[Variable], np.ndarray | float],
    steps: Mapping[str, float],
    duration: float,
) -> bool:
    """`values` gives each variable at the same few places."""
    time = next(iter(sides)).derivative[0]
    state = [Variable(s.name, (time,) * n) for s in sides for n in range(len(s.derivative))]
    entries: list[tuple[int, int, tuple[str, ...], np.ndarray]] = []
    for lhs, terms in sides.items():
        row = state.index(Variable(lhs.name, lhs.derivative[1:]))
        if len(lhs.derivative) == 2:
            entries.append((row - 1, row, (), np.ones(1)))
        for variable in variables_of(terms):
            source = Variable(variable.name, (time,) * variable.derivative.count(time))
            if source in state:
                slope = np.nan_to_num(evaluate_sum(derivative_by(terms, variable), values))
                along = tuple(dim for dim in variable.derivative if dim != time)
                entries.append((row, state.index(source), along, np.atleast_1d(slope)))
    shorter = {dim: step / BEYOND_THE_DATA for dim, step in steps.items()}
    places = max((len(slope) for *_, slope in entries), default=1)
    return Symbol(entries, len(state), places, shorter).is_ill_posed(duration)
