"""Low-rank STRidge (LrSTR): Algorithm 2 of Li, Sun, Zhao and Lehman (AAAI 2020).

    minimise |X|_* + lambda1 R(xi) + lambda4 / 2 |X - D xi|^2 + lambda3 |E2|_1
    subject to X + E2 = Ut

D holds the candidate terms, xi their coefficients, and R counts those that are not zero.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr

from pdesift.classic.least_squares.design_matrix import DesignMatrix
from pdesift.classic.least_squares.selection import (
    GROUP_RIDGE,
    MIN_EXPLAINED,
    PENALTY,
    RIDGE,
    SparseFit,
    best_fit,
    solve_each,
    swap_terms,
)
from pdesift.classic.least_squares.thresholding import ThresholdRidge
from pdesift.classic.low_rank import LowRankPlusSparse, nuclear_norm
from pdesift.classic.pointwise_form.pointwise_library import PointwiseLibrary
from pdesift.core.errors import InputError
from pdesift.core.plugins import settings_of
from pdesift.core.progress import track
from pdesift.core.result import Result
from pdesift.core.settings import check_counts, check_flags, check_numbers

# Rank means nothing in a matrix with fewer times or places than this.
SHORTEST_SIDE = 5
# The schedule, unless the algorithm runs as printed.
WARM_UP, REFIT_EVERY = 20, 10


def solve(
    library: PointwiseLibrary,
    *,
    sparsity: float = 2.0,
    coupling: float = 1.0,
    growth: float = 1.2,
    warm_up: int | None = None,
    refit_every: int | None = None,
    tolerance: float = 1e-4,
    max_iterations: int = 200,
    ridge: float | None = None,
    penalty: float = PENALTY,
    floor: float = 1e-3,
    as_printed: bool = False,
    min_explained: float = MIN_EXPLAINED,
) -> Result:
    """Take the outliers E2 out of the left-hand side while fitting terms to the rest, X.

    The paper's lambda3 is `sparsity / sqrt(longer side)`, its lambda4 is `coupling * lambda3 /
    rms(Ut)` and its rho is `growth`. The coupling starts after `warm_up` iterations, once X is
    worth fitting. STRidge or SGTR refits xi every `refit_every` iterations and at the end; its
    `penalty` per term plays the part of lambda1.

    With `as_printed`, the multiplier starts at Ut / J(Ut), the singular values are exact, no terms
    are swapped after a refit, and `warm_up` and `refit_every` default to 0 and 1.
    """
    iteration = _Iteration(
        sparsity,
        coupling,
        growth,
        warm_up,
        refit_every,
        tolerance,
        max_iterations,
        ridge,
        penalty,
        floor,
        as_printed,
    )
    return solve_each(library, lambda design: iteration.run(design)[0], min_explained)


def decompose(library: PointwiseLibrary, **options: Any) -> xr.Dataset:
    """Return the parts of the first run's first left-hand side.

    They are `rate` (Ut), `low_rank` (X), `sparse` (E2) and `fitted` (D xi).
    `options` are those of `solve`. With several space axes, the second dimension is `place`.
    """
    settings = settings_of(solve, options)
    del settings["min_explained"]
    design = DesignMatrix(library, library.plans[0])
    fit, (splitting, *_) = _Iteration(**settings).run(design)
    parts = {
        "rate": design.targets[0],
        "low_rank": splitting.low_rank,
        "sparse": splitting.sparse,
        "fitted": design.predict(fit.support, fit.coefficients)[0],
    }
    time, *space = library.dims
    axes = (time, space[0] if len(space) == 1 else "place")
    return xr.Dataset(
        {name: (axes, part.T if design.transposed else part) for name, part in parts.items()},
        {dim: (axes[dim != time], at) for dim, at in library.samples[0].coordinates.items()},
    )


@dataclass(frozen=True)
class _Iteration:
    """Equations 12 to 15 in turn, with the settings of `solve`."""

    sparsity: float
    coupling: float
    growth: float
    warm_up: int | None
    refit_every: int | None
    tolerance: float
    max_iterations: int
    ridge: float | None
    penalty: float
    floor: float
    as_printed: bool

    def __post_init__(self) -> None:
        check_numbers(sparsity=self.sparsity, tolerance=self.tolerance)
        check_numbers(coupling=self.coupling, or_equal=True)
        check_numbers(growth=self.growth, above=1)
        check_counts(refit_every=self.refit_every, max_iterations=self.max_iterations)
        check_counts(warm_up=self.warm_up, least=0)
        check_flags(as_printed=self.as_printed)

    def run(self, design: DesignMatrix) -> tuple[SparseFit, list[LowRankPlusSparse]]:
        """Return the fit, which all runs share, and each run's own X and E2."""
        if min(min(target.shape) for target in design.targets) < SHORTEST_SIDE:
            raise InputError(
                f"LrSTR needs at least {SHORTEST_SIDE} times and places clear of the edges: give "
                "more data, subsample less, or use the method sift."
            )
        warm_up, refit_every = self._schedule()
        splittings = [
            LowRankPlusSparse(target, self.sparsity, self.growth, self.as_printed)
            for target in design.targets
        ]
        couplings = [
            self.coupling * splitting.weight * np.sqrt(usable.sum()) / splitting.norm
            for splitting, usable in zip(splittings, design.usable, strict=True)
        ]
        fitted = [np.zeros_like(target) for target in design.targets]
        history: dict[str, list[float]] = {"loss": [], "nuclear_norm": [], "residual": []}
        fitted_norm = 0.0
        for done in track(range(1, self.max_iterations + 1), f"LrSTR for {design.plan.lhs}"):
            # As printed, X is drawn towards D xi even while xi is still zero.
            coupled = done > warm_up and (self.as_printed or fitted_norm > 0)
            residual = max(
                splitting.step(matrix, coupling if coupled else 0.0)
                for splitting, matrix, coupling in zip(splittings, fitted, couplings, strict=True)
            )
            last = residual < self.tolerance or done == self.max_iterations
            if last or (done - warm_up) % refit_every == 0:
                fit = self._refit(design, [splitting.low_rank for splitting in splittings])
                fitted = design.predict(fit.support, fit.coefficients)
                fitted_norm = sum(map(nuclear_norm, fitted))
            history["loss"].append(sum(map(_loss, splittings, fitted, couplings)))
            history["nuclear_norm"].append(fitted_norm)
            history["residual"].append(residual)
            if last:
                break
        fit.converged, fit.history = residual < self.tolerance, history
        return fit, splittings

    def _schedule(self) -> tuple[int, int]:
        warm_up, refit_every = (0, 1) if self.as_printed else (WARM_UP, REFIT_EVERY)
        return warm_up if self.warm_up is None else self.warm_up, self.refit_every or refit_every

    def _refit(self, design: DesignMatrix, low_rank: list[np.ndarray]) -> SparseFit:
        """Solve eq. 13 by STRidge, or by SGTR if the coefficients vary."""
        usual_ridge = RIDGE if design.coordinate is None else GROUP_RIDGE
        system = design.compress(low_rank)
        supports = ThresholdRidge(system, usual_ridge if self.ridge is None else self.ridge).sweep()
        fit = best_fit(system, supports, self.penalty, self.floor)
        return fit if self.as_printed else swap_terms(fit)


def _loss(splitting: LowRankPlusSparse, fitted: np.ndarray, coupling: float) -> float:
    """Return eq. 11 with Ut - X for E2, so that the constraint holds, and without lambda1 R(xi)."""
    distance = float(np.linalg.norm(splitting.low_rank - fitted))
    return splitting.objective() + coupling / 2 * distance**2
