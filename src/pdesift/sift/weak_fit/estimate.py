"""The coefficients of a chosen set of terms, with their errors, as an equation."""

from collections.abc import Sequence
from copy import copy
from functools import cached_property

import numpy as np

from pdesift.core.result import Equation
from pdesift.core.terms import Term
from pdesift.numerics.qr import triangular
from pdesift.sift.candidates import Flux
from pdesift.sift.thresholds import NOISE_ALLOWANCE, PER_FUNCTION, SYSTEMATIC_MODES
from pdesift.sift.weak_fit.design import Design, Weighted

# Near its ends a varying coefficient is not determined, as the test functions vanish there.
END_SHARE = 0.075


class Estimate:
    """Weighted least squares on some terms. With `trim`, varying coefficients shed polynomials."""

    def __init__(
        self, design: Design, weighted: Weighted, terms: Sequence[int], trim: bool = False
    ) -> None:
        self.design, self.weighted, self.terms = design, weighted, sorted(terms)
        triangle = weighted.compress(self.terms)
        needed = np.ones((len(terms), design.functions), bool)
        if trim and design.functions > 1:
            _trim(needed, triangle, weighted.numbers)
        columns = triangle[:, :-1][:, needed.ravel()]
        # The columns' units can differ by many orders of magnitude.
        norms = np.linalg.norm(columns, axis=0) + 1e-300
        inverse = np.zeros((needed.size, len(triangle)), triangle.dtype)
        inverse[needed.ravel()] = np.linalg.pinv(columns / norms, rcond=1e-13) / norms[:, None]
        self.model = np.zeros(weighted.columns.shape[1:], triangle.dtype)
        self.model[self.terms] = (inverse @ triangle[:, -1]).reshape(needed.shape)
        self._plain_covariance = inverse @ inverse.conj().T

    @property
    def fluxes(self) -> list[Flux]:
        return [self.design.plan.fluxes[term] for term in self.terms]

    @cached_property
    def misfit(self) -> float:
        """The residual's variance over the noise's."""
        return self.weighted.power(self.design.residual(self.model))

    @cached_property
    def unexplained(self) -> float:
        """The residual's variance over the left-hand side's."""
        return self.misfit / max(self.weighted.power(self.design.target), 1e-300)

    @cached_property
    def noise_covariance(self) -> np.ndarray:
        """For constant coefficients it comes from each cell's effect, as rows share their noise."""
        weighted, covariance = self.weighted, self._plain_covariance
        if self.design.functions == 1:
            scale = np.sqrt(2 / weighted.variance)[:, None]
            scores = weighted.columns[:, self.terms, 0].conj() * scale @ covariance.T
            effects = self.design.influences(weighted.model, scores)
            covariance = np.sum([effect @ effect.conj().T for effect in effects], axis=0)
        return covariance * noise_scale(self.misfit)

    def reweighted(self) -> "Estimate":
        """The same terms, fitted again with the noise that this model implies."""
        return Estimate(self.design, self.design.weigh(self.model), self.terms)

    def replaced(self, model: np.ndarray, covariance: np.ndarray) -> "Estimate":
        """The same terms and misfit, with better coefficients."""
        other = copy(self)
        other.model, other.noise_covariance = model, covariance * noise_scale(self.misfit)
        return other

    def z_scores(self) -> np.ndarray:
        """Each constant coefficient over its standard error from noise."""
        errors = np.sqrt(np.abs(self.noise_covariance.diagonal()) + 1e-300)
        return np.asarray(np.abs(self.model[self.terms, 0]) / errors)

    def sizes(self) -> np.ndarray:
        """Each term's root mean square over the left-hand side's, for constant coefficients."""
        design, power = self.design, self.weighted.power
        powers = [power(design.columns[:, term, 0] * self.model[term, 0]) for term in self.terms]
        return np.sqrt(np.array(powers) / max(power(design.target), 1e-300))

    def shares(self) -> np.ndarray:
        """How much of the left-hand side each constant coefficient alone accounts for."""
        gains = np.abs(self.model[self.terms, 0]) ** 2 / self._plain_covariance.diagonal().real
        return np.sqrt(gains / self.weighted.numbers / self.weighted.power(self.design.target))

    def equation(self, errors: bool) -> Equation:
        design, basis = self.design, np.ones((1, 1))
        equation = Equation(design.plan.lhs, explained=max(1 - self.unexplained, 0.0))
        if varying := design.functions > 1:
            equation.varies_along = design.library.varies_along
            equation.coordinate = _central(design.library.coordinate)
            basis = design.basis(equation.coordinate)
        excess = max(self.misfit - NOISE_ALLOWANCE, 0) * self.weighted.numbers
        for term, shares in self._expansions().items():
            # The coefficient at each point is a linear function of the fitted numbers.
            reading = (shares[:, None, None] * basis).reshape(-1, basis.shape[1])
            values = self.model[self.terms].ravel() @ reading
            equation.coefficients[term] = values if varying else values.item()
            if errors:
                covariance = (
                    self.noise_covariance + self._plain_covariance * excess / SYSTEMATIC_MODES
                )
                error = np.sqrt(np.abs(np.sum(reading * (covariance @ reading), axis=0)))
                equation.stderr[term] = error if varying else error.item()
        return equation

    def _expansions(self) -> dict[Term, np.ndarray]:
        """How much of each multiplied-out term every chosen flux holds."""
        fluxes = [self.design.plan.fluxes[term] for term in self.terms]
        expanded = dict.fromkeys(term for flux in fluxes for term in flux.expansion)
        return {t: np.array([flux.expansion.get(t, 0.0) for flux in fluxes]) for t in expanded}


def noise_scale(misfit: float) -> float:
    """The noise's variance as the residual shows it, over that of the spectrum."""
    return min(max(misfit, 0.8), NOISE_ALLOWANCE)


def _trim(needed: np.ndarray, triangle: np.ndarray, numbers: int) -> None:
    """Cut each term's polynomials back to those that matter. A constant coefficient keeps one."""
    unit = abs(triangle[-1, -1]) ** 2 / numbers
    columns = np.arange(needed.size).reshape(needed.shape)
    for term in [*range(len(needed))] * 2:
        own = columns[term][needed[term]]
        order = [*np.setdiff1d(columns[needed], own), *own, needed.size]
        # With this term's polynomials last, the factor shows what each of them adds.
        gains = np.abs(triangular(triangle[:, order])[-len(own) - 1 : -1, -1]) ** 2
        needed[term, np.argmax(np.cumsum(gains - 2 * PER_FUNCTION * unit)) + 1 :] = False


def _central(coordinate: np.ndarray) -> np.ndarray:
    margin = END_SHARE * np.ptp(coordinate)
    first = np.searchsorted(coordinate, coordinate[0] + margin, side="right") - 1
    return coordinate[first : np.searchsorted(coordinate, coordinate[-1] - margin) + 1]
