"""Find the Fokker-Planck equation of a density (PDE-FIND supplement, section 2.4).

    u_t = -v u_x + D u_xx + ...,    where u(t, x) is the density of the displacement x after time t.

Every displacement enters the histograms of all lags, so their noise is far from independent. A
solver that assumes independence would take the sample's chance drift and skew for terms. The
standard errors therefore come from refits to halves of the series (balanced half-samples).
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.core.result import ByTerm, Result
from pdesift.core.search import Search
from pdesift.core.terms import Term, Variable
from pdesift.density.agreement import agrees, is_linear
from pdesift.density.assumptions import violated_assumptions
from pdesift.density.histograms import count_displacements
from pdesift.methods import METHODS
from pdesift.pipeline import Pipeline, Settings, stage_options

# A term stays if it is this many standard errors from zero: by chance, 1 in 1000 times.
SIGNIFICANT = 4.0
# By library form. The weak form needs more times than PDE-FIND's five, but the sampling error grows
# with the lag. Over the first two lags the density changes too fast for differences in time.
LAGS = {"weak": range(1, 29), "pointwise": range(3, 8)}
# LrSTR splits a matrix of rates, so it needs five times that are clear of the edges.
LRSTR_LAGS = range(3, 12)
LEAST_LAGS, MOST_LAGS, LEAST_BINS, MOST_BINS = 5, 1000, 20, 2000
# The series must be this many times as long as the longest lag.
LEAST_LENGTH = 30


def fit_density(
    positions: np.ndarray,
    step: float,
    method: str,
    *,
    lags: Sequence[int] | None,
    bins: int,
    order: int,
    degree: int,
    settings: Settings | None,
) -> tuple[Result, xr.Dataset]:
    """The equation of the density of the displacements, and that density."""
    stages = stage_options(method, settings)
    form = "weak" if METHODS[method].solver == "subsets" else "pointwise"
    usual_lags = LRSTR_LAGS if stages["regress"]["solver"] == "lrstr" else LAGS[form]
    chosen_lags = usual_lags if lags is None else _lag_range(lags)
    Search(order=order, degree=degree)
    if not order or bins not in range(LEAST_BINS, MOST_BINS + 1):
        raise InputError(f"Give an `order` from 1, and from {LEAST_BINS} to {MOST_BINS} `bins`.")
    if (count := np.isfinite(positions).sum()) < LEAST_LENGTH * chosen_lags[-1]:
        raise InputError(
            f"The series' {count} values are too few for a density: give at least "
            f"{LEAST_LENGTH * chosen_lags[-1]}, and 100,000 for coefficients good to a few percent."
        )
    own = _density_settings(form, int(bins))
    merged = {stage: {**own.get(stage, {}), **(settings or {}).get(stage, {})} for stage in stages}
    pipeline = Pipeline(method, merged)
    histograms = count_displacements(positions, step, chosen_lags, int(bins))
    density, halves = histograms.density(), histograms.halves()

    # No follow-up, which would take the correlated noise for a reason to try other equations.
    def fit(run: xr.Dataset, terms: list[Term], forced: bool = True) -> Result:
        names = [str(term) for term in terms]
        search = Search(terms=names, include=names if forced else ())
        return pipeline.solve(pipeline.clean([run]), search)

    result = fit(density, _candidates(order, degree), forced=False)
    (chosen,) = result.equations
    equation = chosen
    while True:
        terms = list(equation.coefficients)
        values = np.array([equation.coefficients[term] for term in terms])
        refits = [fit(half, terms).equations[0] for half in halves]
        others = np.array([[refit.coefficients[term] for term in terms] for refit in refits])
        errors = np.sqrt(np.mean((others - values) ** 2, axis=0))
        scores = np.abs(values) / errors
        if scores.min() >= SIGNIFICANT or len(terms) == 1:
            break
        del terms[scores.argmin()]
        (equation,) = fit(density, terms).equations

    failures = violated_assumptions(positions, density, halves)
    if scores.min() < SIGNIFICANT:
        failures.append("No term stands out from the sampling error: give a longer series.")
    if not (agrees(equation, density, refits, halves) if is_linear(equation) else equation.fits):
        failures.append(
            "The equation misses the later histograms by more than their sampling error. The "
            "library may lack a term, or the steps have heavy tails or a drift that dwarfs their "
            "spread: raise the order, keep every 10th value, or subtract the trend."
        )
    # The solver's own verdict and advice rest on independent noise.
    result.notes = failures[:1]
    result.equations = [
        replace(
            equation,
            stderr=ByTerm(zip(terms, errors.tolist(), strict=True)),
            status="no_equation" if failures else "found",
            alternatives=[],
            residual_by_size=chosen.residual_by_size,
        )
    ]
    return result, density


def _density_settings(form: str, bins: int) -> Settings:
    # Counts have no outliers, and the narrow peak of the first lag must not be taken for one.
    uncleaned = {"denoise": {"cleaner": "none"}}
    if form == "weak":
        return uncleaned | {"library": {"form": form}}
    # The bins span ten deviations of the widest density, and a window about two.
    space = {"space_degree": 6, "space_width": max(bins // 9, 3)}
    time = {"time_degree": 4, "time_width": 2}
    return {**uncleaned, "library": space | time, "regress": {"floor": 1e-3}}


def _lag_range(lags: Sequence[int]) -> range:
    if np.shape(lags) == (2,) and all(lag in range(1, MOST_LAGS + 1) for lag in lags):
        chosen = range(int(lags[0]), int(lags[1]) + 1)
        if len(chosen) >= LEAST_LAGS:
            return chosen
    raise InputError(
        f"`lags` is the first and the last lag, from 1 to {MOST_LAGS} steps, and must take in at "
        f"least {LEAST_LAGS}: for example, 1 and 5."
    )


def _candidates(order: int, degree: int) -> list[Term]:
    """Derivatives of u, which conserve probability, times its powers up to `degree`."""
    powers = [[Variable("u")] * power for power in range(degree + 1)]
    return [Term.of(*u, Variable("u", ("x",) * k)) for k in range(1, order + 1) for u in powers]
