"""LrSTR, Ut = X + E2 with X close to D xi: Algorithm 2 of Li, Sun, Zhao and Lehman (AAAI 2020)."""

from typing import Any

import numpy as np
import xarray as xr

from pdesift.classic.least_squares.design import Design
from pdesift.classic.least_squares.fit import (
    GROUP_RIDGE,
    MIN_EXPLAINED,
    PENALTY,
    RIDGE,
    Fit,
    best_fit,
    exchanged,
    solve_each,
)
from pdesift.classic.least_squares.thresholding import ThresholdRidge
from pdesift.classic.low_rank import Splitting, nuclear_norm
from pdesift.classic.pointwise_form.pointwise_library import PointwiseLibrary
from pdesift.core.errors import InputError
from pdesift.core.plugins import settings_of
from pdesift.core.progress import track
from pdesift.core.result import Result
from pdesift.core.settings import check_counts, check_numbers

# Rank means nothing in a matrix with fewer times or places than this.
SHORTEST_SIDE = 5


def solve(
    library: PointwiseLibrary,
    *,
    sparsity: float = 2.0,
    coupling: float = 1.0,
    growth: float = 1.2,
    warm_up: int = 20,
    refit_every: int = 10,
    tolerance: float = 1e-4,
    max_iterations: int = 200,
    ridge: float | None = None,
    penalty: float = PENALTY,
    floor: float = 1e-3,
    min_explained: float = MIN_EXPLAINED,
) -> Result:
    """Take the outliers E2 out of the left-hand side while fitting terms to the rest, X.

    The paper's lambda3 is `sparsity / sqrt(longer side)`, its lambda4 is `coupling * lambda3 /
    rms(Ut)` and its rho is `growth`. The coupling starts after `warm_up` iterations, once X is
    worth fitting. STRidge or SGTR refits xi every `refit_every` iterations and at the end; its
    `penalty` per term plays the part of lambda1.
    """
    check_numbers(sparsity=sparsity, tolerance=tolerance)
    check_numbers(coupling=coupling, or_equal=True)
    check_numbers(growth=growth, above=1)
    check_counts(refit_every=refit_every, max_iterations=max_iterations)
    check_counts(warm_up=warm_up, least=0)
    splitting = (sparsity, coupling, growth, warm_up, refit_every, tolerance, max_iterations)
    return solve_each(
        library, lambda d: _iterate(d, *splitting, ridge, penalty, floor)[0], min_explained
    )


def decompose(library: PointwiseLibrary, **options: Any) -> xr.Dataset:
    """For the first run and equation: `rate` (Ut), `low_rank` (X), `sparse` (E2), `fitted` (D xi).

    `options` are those of `solve`. With several space axes, the second dimension is `place`.
    """
    settings = settings_of(solve, options)
    del settings["min_explained"]
    design = Design(library, library.plans[0])
    fit, (splitting, *_) = _iterate(design, **settings)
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


def _iterate(
    design: Design,
    sparsity: float,
    coupling: float,
    growth: float,
    warm_up: int,
    refit_every: int,
    tolerance: float,
    max_iterations: int,
    ridge: float | None,
    penalty: float,
    floor: float,
) -> tuple[Fit, list[Splitting]]:
    """Equations 12 to 15 in turn. Each run has its own X and E2; all share xi."""
    if min(min(target.shape) for target in design.targets) < SHORTEST_SIDE:
        raise InputError(
            f"LrSTR needs at least {SHORTEST_SIDE} times and places clear of the edges: give more "
            "data, subsample less, or use the method sift."
        )
    if ridge is None:
        ridge = RIDGE if design.coordinate is None else GROUP_RIDGE
    splittings = [Splitting(target, sparsity, growth) for target in design.targets]
    pulls = [
        coupling * splitting.weight * np.sqrt(usable.sum()) / splitting.norm
        for splitting, usable in zip(splittings, design.usable, strict=True)
    ]
    fitted = [np.zeros_like(target) for target in design.targets]
    history: dict[str, list[float]] = {"loss": [], "nuclear_norm": [], "residual": []}
    fitted_norm = 0.0
    for done in track(range(1, max_iterations + 1), f"LrSTR for {design.plan.lhs}"):
        residual = max(
            splitting.step(anchor, pull if done > warm_up and fitted_norm else 0.0)
            for splitting, anchor, pull in zip(splittings, fitted, pulls, strict=True)
        )
        last = residual < tolerance or done == max_iterations
        if last or (done - warm_up) % refit_every == 0:
            system = design.compress([splitting.low_rank for splitting in splittings])
            fit = best_fit(system, ThresholdRidge(system, ridge).sweep(), penalty, floor)
            fit = exchanged(fit)
            fitted = design.predict(fit.support, fit.coefficients)
            fitted_norm = sum(map(nuclear_norm, fitted))
        history["loss"].append(sum(map(_loss, splittings, fitted, pulls)))
        history["nuclear_norm"].append(fitted_norm)
        history["residual"].append(residual)
        if last:
            break
    fit.converged, fit.history = residual < tolerance, history
    return fit, splittings


def _loss(splitting: Splitting, fitted: np.ndarray, pull: float) -> float:
    """Equation 11 with Ut - X for E2, so that the constraint holds, and without lambda1 R(xi)."""
    return (
        splitting.objective() + pull / 2 * float(np.linalg.norm(splitting.low_rank - fitted)) ** 2
    )
