"""Turn a fit into an equation: coefficients, their errors, and whether the data supports it."""

import numpy as np

from pdesift.core.result import Equation
from pdesift.core.terms import Term
from pdesift.regression.selection.design import Design, Weighted
from pdesift.regression.selection.fitting import Fit, pseudo_inverse
from pdesift.regression.selection.varying import needed_functions

# An equation fits if its misfit is what noise explains, plus this share of the left-hand side.
NOISE_ALLOWANCE = 2.0
SYSTEMATIC = 0.01
# Real noise is never quite as modelled. More is allowed if no other term would help.
PLATEAU_NOISE_ALLOWANCE = 30.0
PLATEAU = 2.0
# The least share of the left-hand side that an equation must explain, and how far above noise.
LEAST_EXPLAINED = 0.5
# Systematic errors do not average out over the rows: they count as this many independent ones.
SYSTEMATIC_MODES = 10
# Near its ends a varying coefficient is not determined, as the test functions vanish there.
END_SHARE = 0.075


def within_noise(fit: Fit) -> bool:
    return (
        fit.choice.rss <= NOISE_ALLOWANCE * fit.weighted.numbers + SYSTEMATIC**2 * fit.choice.total
    )


def supported(fit: Fit) -> bool:
    choice = fit.choice
    plateau = choice.rss <= min(
        PLATEAU * choice.least_rss, PLATEAU_NOISE_ALLOWANCE * fit.weighted.numbers
    )
    return (within_noise(fit) or plateau) and choice.rss <= (1 - LEAST_EXPLAINED) * choice.total


def conclude(fit: Fit) -> Equation:
    design, choice = fit.design, fit.choice
    weighted = design.weigh(fit.model)
    equation = _equation(design, weighted, fit.terms, errors=True)
    equation.fits = supported(fit)
    equation.residual_by_size = {
        n: (rss / choice.total) ** 0.5 for n, rss in choice.rss_by_size.items()
    }
    if equation.fits:
        equation.alternatives = [_equation(design, weighted, sorted(s)) for s in choice.rivals]
    return equation


def _equation(
    design: Design, weighted: Weighted, terms: list[int], errors: bool = False
) -> Equation:
    varying = design.functions > 1
    needed = needed_functions(weighted, terms) if varying else np.ones((len(terms), 1), bool)
    triangle = weighted.compress(terms)
    inverse = np.zeros((needed.size, len(triangle)), triangle.dtype)
    inverse[needed.ravel()] = pseudo_inverse(triangle[:, :-1][:, needed.ravel()])
    model = np.zeros(weighted.columns.shape[1:], triangle.dtype)
    model[terms] = (inverse @ triangle[:, -1]).reshape(needed.shape)

    left = np.sum(np.abs(design.residual(model)) ** 2) / max(
        np.sum(np.abs(design.target) ** 2), 1e-300
    )
    equation = Equation(design.plan.lhs, {}, explained=float(max(1 - left, 0)))
    basis = np.ones((1, 1))
    if varying:
        equation.varies_along = design.library.varies_along
        equation.coordinate = _central(design.library.coordinate)
        basis = design.basis(equation.coordinate)
    covariance = None
    if errors:
        covariance = _covariance(
            design, weighted, model, terms, inverse, abs(triangle[-1, -1]) ** 2
        )
    for term, shares in _expansions(design, terms).items():
        # The coefficient at each point is a linear function of the fitted numbers.
        reading = np.kron(shares[:, None], basis)
        values = model[terms].ravel() @ reading
        equation.coefficients[term] = values if varying else values.item()
        if covariance is not None:
            error = np.sqrt(np.abs(np.sum(reading * (covariance @ reading), axis=0)))
            equation.stderr[term] = error if varying else error.item()
    return equation


def _central(coordinate: np.ndarray) -> np.ndarray:
    margin = END_SHARE * np.ptp(coordinate)
    first = np.searchsorted(coordinate, coordinate[0] + margin, side="right") - 1
    return coordinate[first : np.searchsorted(coordinate, coordinate[-1] - margin) + 1]


def _expansions(design: Design, terms: list[int]) -> dict[Term, np.ndarray]:
    """How much of each multiplied-out term every chosen flux holds."""
    fluxes = [design.plan.fluxes[term] for term in terms]
    expanded = dict.fromkeys(term for flux in fluxes for term in flux.expansion)
    return {term: np.array([flux.expansion.get(term, 0.0) for flux in fluxes]) for term in expanded}


def _covariance(
    design: Design,
    weighted: Weighted,
    model: np.ndarray,
    terms: list[int],
    inverse: np.ndarray,
    rss: float,
) -> np.ndarray:
    """The noise's effect, with the rows' correlations, plus that of any misfit beyond the noise."""
    plain = inverse @ inverse.conj().T
    from_noise = plain
    if design.functions == 1:
        from_noise = plain @ design.spread_of_scores(model, weighted, terms) @ plain
    numbers = weighted.numbers
    excess = max(rss - NOISE_ALLOWANCE * numbers, 0)
    return (
        from_noise * np.clip(rss / numbers, 1, NOISE_ALLOWANCE) + plain * excess / SYSTEMATIC_MODES
    )
