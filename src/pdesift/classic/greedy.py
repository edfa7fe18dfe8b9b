"""Forward-backward greedy selection (Zhang 2009).

With Q(S) = min |y - Theta_S xi|^2 for a set of terms S, a forward step adds the term that lowers Q
most. A backward step drops a term if that raises Q by less than half of the last forward gain.
"""

from pdesift.classic.least_squares.design_matrix import DesignMatrix
from pdesift.classic.least_squares.normal_equations import NormalEquations, Support
from pdesift.classic.least_squares.selection import (
    FLOOR,
    MIN_EXPLAINED,
    PENALTY,
    SparseFit,
    best_fit,
    solve_each,
)
from pdesift.classic.pointwise_form.pointwise_library import PointwiseLibrary
from pdesift.core.result import Result
from pdesift.core.settings import check_counts, check_numbers

# A term leaves if that gives back less than this share of what the last one to enter gained.
BACKWARD_SHARE = 0.5


def solve(
    library: PointwiseLibrary,
    *,
    max_terms: int = 12,
    min_gain: float = 1e-6,
    penalty: float = PENALTY,
    floor: float = FLOOR,
    min_explained: float = MIN_EXPLAINED,
) -> Result:
    """Add the most useful term, drop those that it makes useless, and repeat.

    It stops at `max_terms`, or when no term gains `min_gain` of the target's energy. `best_fit`
    chooses among the equations along the way.
    """
    check_counts(max_terms=max_terms)
    check_numbers(min_gain=min_gain)

    def fit(design: DesignMatrix) -> SparseFit:
        system = design.compress()
        return best_fit(system, _path(system, max_terms, min_gain), penalty, floor)

    return solve_each(library, fit, min_explained)


def _path(system: NormalEquations, max_terms: int, min_gain: float) -> list[Support]:
    support = system.forced
    path, gains = [support], []
    while len(support) < min(max_terms, system.size):
        others = (index for index in range(system.size) if index not in support)
        grown = min((tuple(sorted((*support, index))) for index in others), key=system.misfit)
        gains.append(system.misfit(support) - system.misfit(grown))
        if gains[-1] < min_gain:
            break
        path.append(support := grown)
        while len(gains) > 1:
            free = (index for index in support if index not in system.forced)
            shrunk = min((tuple(i for i in support if i != out) for out in free), key=system.misfit)
            if system.misfit(shrunk) - system.misfit(support) >= BACKWARD_SHARE * gains[-1]:
                break
            gains.pop()
            path.append(support := shrunk)
    return path
