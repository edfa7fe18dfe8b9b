"""A given equation's parameters, by Gauss-Newton steps on the weak form's rows.

At given parameters the equation is a sum of terms, and so is its derivative by each parameter. The
columns of those terms give the residual and the Jacobian.
"""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from functools import cached_property

import numpy as np
import xarray as xr

from pdesift.core.algebra import add, substitute
from pdesift.core.calculus import derivative_by
from pdesift.core.errors import InputError
from pdesift.core.formulas import Formulas
from pdesift.core.progress import track
from pdesift.core.result import Result
from pdesift.core.runs import names
from pdesift.core.terms import Term
from pdesift.numerics.qr import least_squares
from pdesift.sift.candidates import Plan
from pdesift.sift.fluxes import as_flux
from pdesift.sift.parameters.outcome import Outcome, covariance_from
from pdesift.sift.parameters.starts import POINTS, natural_scales, regressed_start
from pdesift.sift.thresholds import NOISE_ALLOWANCE, SYSTEMATIC_MODES
from pdesift.sift.verdict.consistency import is_consistent
from pdesift.sift.verdict.status import Findings
from pdesift.sift.verdict.weak_form import explains, is_close, is_well_posed
from pdesift.sift.weak import library_for
from pdesift.sift.weak_fit.design import Design, Weighted
from pdesift.sift.weak_fit.estimate import Estimate, noise_scale
from pdesift.sift.weak_form.weak_library import WeakLibrary

MAX_STEPS = 40
STEP_LENGTHS = (1.0, 0.5, 0.2, 0.05)
# The steps end when they are this small in standard errors.
TOLERANCE = 0.03
# The step corrects for noise in the columns, so the plain misfit may rise by this factor.
ALLOWED_RISE = 1.3
# A residual with this many times the power of the left-hand side explains nothing of it.
RUNAWAY = 100.0


class Linearisation:
    """The rows of all equations at some values of the parameters."""

    def __init__(self, library: WeakLibrary, formulas: Formulas, values: np.ndarray) -> None:
        self.values, named = values, dict(zip(formulas.parameters, values.tolist(), strict=True))
        plans, self.tables = [], []
        constants = (*library.about["dims"], *library.about["scalars"])
        for old, terms in zip(library.plans, formulas.sides.values(), strict=True):
            sums = [terms, *(derivative_by(terms, parameter) for parameter in formulas.parameters)]
            sums = [substitute(each, named) for each in sums]
            needed = list(dict.fromkeys(term for each in sums for term in each)) or [Term()]
            own = {term: as_flux(term, constants) for term in needed}
            plans.append(replace(old, fluxes=tuple(own.values())))
            # Per term: its coefficient, and that coefficient's derivative by each parameter.
            table = [[s.get(t, 0) / own[t].expansion[t] for s in sums] for t in needed]
            self.tables.append(np.array(table) + 0.0)
        library = library.with_plans(plans)
        if not np.isfinite(library.columns).all():
            raise FloatingPointError
        self.library, self.designs = library, [Design(library, plan) for plan in plans]
        self.models = [table[:, :1] for table in self.tables]

    @cached_property
    def weighted(self) -> list[Weighted]:
        return [d.weigh(model) for d, model in zip(self.designs, self.models, strict=True)]

    @cached_property
    def jacobians(self) -> list[np.ndarray]:
        return [
            w.columns[..., 0] @ t[:, 1:] for w, t in zip(self.weighted, self.tables, strict=True)
        ]

    @cached_property
    def residuals(self) -> list[np.ndarray]:
        return [d.residual(model) for d, model in zip(self.designs, self.models, strict=True)]

    def misfits(self, weights: Sequence[Weighted]) -> np.ndarray:
        """Per equation: the residual's variance over the noise's."""
        return np.array([w.power(r) for w, r in zip(weights, self.residuals, strict=True)])

    def real_system(self) -> tuple[np.ndarray, np.ndarray]:
        scaled = [
            r * np.sqrt(2 / w.variance) for r, w in zip(self.residuals, self.weighted, strict=True)
        ]
        rows = np.column_stack([np.concatenate(self.jacobians), np.concatenate(scaled)])
        rows = np.concatenate([rows.real, rows.imag])
        return rows[:, :-1], rows[:, -1]


def estimate(runs: Sequence[xr.Dataset], formulas: Formulas) -> Outcome:
    own = sorted((v for v in formulas.variables if v.name in names(runs[0])), key=str)
    columns = tuple(as_flux(Term.of(variable)) for variable in own)
    plans = [Plan(lhs, str(lhs) in names(runs[0], "rate"), columns, ()) for lhs in formulas.sides]
    library = library_for(runs, plans)
    patches = [patch.smoothed for patch in library.patches[:4]]
    at = {
        v: np.concatenate([patch.inside(v, POINTS) for patch in patches])
        for v in formulas.variables
    }
    scales = natural_scales(formulas, at)
    try:
        start = Linearisation(library, formulas, regressed_start(formulas, at, scales))
    except ArithmeticError:
        raise InputError(
            "A term of the equation is undefined or infinite somewhere in the data: crop the data "
            "to where it is defined, or give the parameters a `start` or `bounds`."
        ) from None
    fit, converged = _minimise(start, formulas)

    misfits = fit.misfits(fit.weighted)
    wholes = np.array([w.power(d.target) for w, d in zip(fit.weighted, fit.designs, strict=True)])
    # Runaway values can bring enough noise to hide any misfit, which plain weights still show.
    pairs = zip(fit.designs, fit.residuals, strict=True)
    plain = np.array([d.unmodelled.power(r) / d.unmodelled.power(d.target) for d, r in pairs])
    unexplained = np.where(plain < RUNAWAY, misfits / wholes, 1.0)
    result = Result([], **deepcopy(library.about), estimator="weak_form")
    result.diagnostics = {"converged": converged, "rows": len(library.columns)}
    return Outcome(
        result,
        fit.values,
        _covariance(fit, misfits, scales, stated=bool(names(runs[0], "error"))),
        scales,
        np.maximum(1 - unexplained, 0),
        list(map(_findings, fit.designs, fit.weighted, misfits, unexplained)),
    )


def _findings(design: Design, weighted: Weighted, misfit: float, unexplained: float) -> Findings:
    terms, library = np.flatnonzero(weighted.model[:, 0]).tolist(), design.library
    right = add(
        (product, share * weighted.model[term, 0])
        for term in terms
        for product, share in design.plan.fluxes[term].expansion.items()
    )
    return Findings(
        explains_the_data=explains(design, misfit, unexplained),
        fits_to_the_noise=is_close(misfit, unexplained) and library.knows_its_noise,
        holds_everywhere=not terms or is_consistent(Estimate(design, weighted, terms)),
        well_posed=is_well_posed(library, design.plan.lhs, right),
    )


def _minimise(fit: Linearisation, formulas: Formulas) -> tuple[Linearisation, bool]:
    for _ in track(range(MAX_STEPS), "Fitting"):
        jacobian, residual = fit.real_system()
        room = (formulas.lower - fit.values, formulas.upper - fit.values)
        step = least_squares(jacobian, residual, room)
        if np.sum((jacobian @ step) ** 2) < TOLERANCE**2 * max(np.mean(residual**2), 1):
            return fit, True
        for length in STEP_LENGTHS:
            try:
                trial = Linearisation(fit.library, formulas, fit.values + length * step)
            except ArithmeticError:
                continue
            if trial.misfits(fit.weighted).sum() < ALLOWED_RISE * fit.misfits(fit.weighted).sum():
                fit = trial
                break
        else:
            break
    return fit, False


def _covariance(
    fit: Linearisation, misfits: np.ndarray, scales: np.ndarray, stated: bool
) -> np.ndarray:
    """From each cell's effect on the parameters, as rows and equations share their noise."""
    jacobian, _ = fit.real_system()
    plain = covariance_from(jacobian.T @ jacobian, fit.values, scales)
    effects: dict[object, np.ndarray] = {}
    for design, weighted, own in zip(fit.designs, fit.weighted, fit.jacobians, strict=True):
        scores = own.conj() * np.sqrt(2 / weighted.variance)[:, None] @ plain
        for patch, by_source in enumerate(design.influences_by_source(weighted.model, scores)):
            for source, effect in by_source.items():
                effects[patch, source] = effects.get((patch, source), 0) + effect.real
    from_noise = sum(effect @ effect.T for effect in effects.values())
    excess = np.maximum(misfits - NOISE_ALLOWANCE, 0).sum() * fit.weighted[0].numbers
    # No cell moves a combination that the data leaves open, so that keeps its plain variance.
    undetermined = plain - plain @ jacobian.T @ jacobian @ plain
    scale = max(noise_scale(float(misfits.mean())), stated)
    return from_noise * scale + plain * excess / SYSTEMATIC_MODES + undetermined
