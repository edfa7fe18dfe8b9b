"""A given equation's parameters, by Gauss-Newton steps on the weak form's rows.

At given parameters the equation is a sum of terms, and so is its derivative by each parameter. The
columns of those terms give the residual and the Jacobian.
"""

from collections.abc import Sequence
from copy import deepcopy

import numpy as np
import xarray as xr

from pdesift.core.algebra import add
from pdesift.core.errors import InputError
from pdesift.core.formulas import Formulas
from pdesift.core.progress import track
from pdesift.core.result import Result
from pdesift.core.runs import names
from pdesift.core.terms import Term
from pdesift.numerics.qr import least_squares
from pdesift.sift.candidates import Plan
from pdesift.sift.fluxes import as_flux
from pdesift.sift.parameters.linearisation import Linearisation
from pdesift.sift.parameters.outcome import Outcome
from pdesift.sift.parameters.starts import POINTS, natural_scales, regressed_start
from pdesift.sift.verdict.consistency import is_consistent
from pdesift.sift.verdict.status import Findings
from pdesift.sift.verdict.weak_form import explains, is_close, is_well_posed
from pdesift.sift.weak import library_for
from pdesift.sift.weak_fit.design import Design, Weighted
from pdesift.sift.weak_fit.estimate import Estimate
from pdesift.sift.weak_form.weak_library import WeakLibrary

MAX_STEPS = 40
STEP_LENGTHS = (1.0, 0.5, 0.2, 0.05)
# The steps end when they are this small in standard errors.
TOLERANCE = 0.03
# The step corrects for noise in the columns, so the plain misfit may rise by this factor.
ALLOWED_RISE = 1.3
# A residual with this many times the power of the left-hand side explains nothing of it.
RUNAWAY = 100.0


def library_of(runs: Sequence[xr.Dataset], formulas: Formulas) -> WeakLibrary:
    """Its columns are the plain variables, from which each linearisation starts."""
    own = sorted((v for v in formulas.variables if v.name in names(runs[0])), key=str)
    columns = tuple(as_flux(Term.of(variable)) for variable in own)
    plans = [Plan(lhs, str(lhs) in names(runs[0], "rate"), columns, ()) for lhs in formulas.sides]
    return library_for(runs, plans)


def estimate(runs: Sequence[xr.Dataset], formulas: Formulas) -> Outcome:
    library = library_of(runs, formulas)
    patches = [patch.smoothed for patch in library.patches[:4]]
    at = {
        v: np.concatenate([patch.inside(v, POINTS) for patch in patches])
        for v in formulas.variables
    }
    scales = natural_scales(formulas, at)
    try:
        start = Linearisation.of(library, formulas, regressed_start(formulas, at, scales))
    except ArithmeticError:
        raise InputError(
            "A term of the equation is undefined or infinite somewhere in the data: crop the data "
            "to where it is defined, or give the parameters a `start` or `bounds`."
        ) from None
    fit, converged = _minimise(start, formulas)

    misfits = fit.misfits(fit.weighted)
    # Runaway values can bring enough noise to hide any misfit, which plain weights still show.
    pairs = zip(fit.designs, fit.residuals, strict=True)
    plain = np.array([d.unmodelled.power(r) / d.unmodelled.power(d.target) for d, r in pairs])
    unexplained = np.where(plain < RUNAWAY, misfits / fit.wholes(), 1.0)
    result = Result([], **deepcopy(library.about), estimator="weak_form")
    result.diagnostics = {"converged": converged, "rows": len(library.columns)}
    return Outcome(
        result,
        fit.values,
        fit.sums(bool(names(runs[0], "error"))).covariance(fit.values, scales),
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
                trial = Linearisation.of(fit.library, formulas, fit.values + length * step)
            except ArithmeticError:
                continue
            if trial.misfits(fit.weighted).sum() < ALLOWED_RISE * fit.misfits(fit.weighted).sum():
                fit = trial
                break
        else:
            break
    return fit, False
