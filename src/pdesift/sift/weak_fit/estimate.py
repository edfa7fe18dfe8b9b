"""The coefficients of a chosen set of terms, with their errors, as an equation."""

from collections.abc import Sequence
from copy import copy
from functools import cached_property

import numpy as np

from pdesift.core.result import Coefficient, Equation, Grouped
from pdesift.sift.fluxes import Candidate
from pdesift.sift.thresholds import NOISE_ALLOWANCE, OVERSTATED, SYSTEMATIC, SYSTEMATIC_MODES
from pdesift.sift.weak_fit.design import Design, Weighted
from pdesift.sift.weak_fit.shared_noise import with_shared_noise


class Estimate:
    """Weighted least squares on some terms. `sizes` has every term's number of functions."""

    def __init__(
        self, design: Design, weighted: Weighted, terms: Sequence[int], sizes: Sequence[int] = ()
    ) -> None:
        self.design, self.weighted, self.terms = design, weighted, sorted(terms)
        own = [sizes[term] if sizes else 1 for term in self.terms]
        needed = np.arange(design.functions) < np.array(own)[:, None]
        triangle = weighted.compress(self.terms, needed)
        columns = triangle[:, :-1]
        # The columns' units can differ by many orders of magnitude.
        norms = np.linalg.norm(columns, axis=0) + 1e-300
        inverse = np.linalg.pinv(columns / norms, rcond=1e-13) / norms[:, None]
        self.model = np.zeros(weighted.columns.shape[1:], triangle.dtype)
        rows, functions = np.nonzero(needed)
        # The term and the function of each fitted number.
        self.places = (np.array(self.terms)[rows], functions)
        self.model[self.places] = inverse @ triangle[:, -1]
        self._plain_covariance = inverse @ inverse.conj().T

    @property
    def fluxes(self) -> list[Candidate]:
        return [self.design.plan.fluxes[term] for term in self.terms]

    @cached_property
    def misfit(self) -> float:
        """The residual's variance over the noise's."""
        return self.weighted.power(self.design.residual(self.model))

    @cached_property
    def own_misfit(self) -> float:
        """The same, for the noise that this very model implies."""
        residual, variances = (
            self.design.residual(self.model),
            self.design.row_variances(self.model),
        )
        return float(np.mean(np.abs(residual) ** 2 / variances))

    @cached_property
    def unexplained(self) -> float:
        """The residual's variance over the left-hand side's."""
        return self.misfit / max(self.weighted.power(self.design.target), 1e-300)

    @property
    def varying_share(self) -> float:
        """What constant coefficients would miss of the left-hand side, as a root mean square."""
        steady = Estimate(self.design, self.weighted, self.terms)
        return max(steady.unexplained - self.unexplained, 0) ** 0.5

    @cached_property
    def noise_covariance(self) -> np.ndarray:
        """The covariance that the noise gives the fitted numbers.

        For constant coefficients it comes from each cell's effect, as rows share their noise.
        """
        weighted, covariance = self.weighted, self._plain_covariance
        if self.design.functions == 1 and not self.design.library.before_mixing:
            columns = weighted.columns[:, self.terms, 0]
            scores = columns.conj() * weighted.scale[:, None] @ covariance.T
            effects = self.design.influences(weighted.model, scores)
            covariance = np.sum([effect @ effect.conj().T for effect in effects], axis=0)
            covariance = with_shared_noise(covariance, self.design, weighted.model, scores)
        return covariance * noise_scale(self.misfit)

    def reweighted(self) -> "Estimate":
        """The same terms, fitted again with the noise that this model implies."""
        return Estimate(self.design, self.design.weigh(self.model), self.terms)

    def replaced(self, model: np.ndarray, covariance: np.ndarray) -> "Estimate":
        """The same terms and misfit, with better coefficients."""
        other = copy(self)
        other.model, other.noise_covariance = model, covariance
        return other

    def z_scores(self) -> np.ndarray:
        """Each constant coefficient over its standard error from noise.

        If the residual is tiny, and far below the noise, that noise was unresolved signal. Only as
        much of it counts as the residual leaves room for.
        """
        credible = min(
            max(self.weighted.shrunk / OVERSTATED**2, self.unexplained / SYSTEMATIC**2), 1
        )
        errors = np.sqrt(credible * np.abs(self.noise_covariance.diagonal()) + 1e-300)
        return np.asarray(np.abs(self.model[self.terms, 0]) / errors)

    def sizes(self) -> np.ndarray:
        """Each term's root mean square over the left-hand side's, for constant coefficients."""
        design, power = self.design, self.weighted.power
        if unmixed := design.library.before_mixing:
            design = Design(unmixed.with_plans([design.plan]), design.plan)
            power = design.weigh(self.model).power
        powers = [power(design.columns[:, term, 0] * self.model[term, 0]) for term in self.terms]
        return np.sqrt(np.array(powers) / max(power(design.target), 1e-300))

    def shares(self) -> np.ndarray:
        """How much of the left-hand side each constant coefficient alone accounts for."""
        gains = np.abs(self.model[self.terms, 0]) ** 2 / self._plain_covariance.diagonal().real
        return np.sqrt(gains / self.weighted.numbers / self.weighted.power(self.design.target))

    def equation(self, errors: bool) -> Equation:
        design, (terms, functions) = self.design, self.places
        equation = Equation(design.plan.lhs, explained=max(1 - self.unexplained, 0.0))
        basis, shape = np.ones((1, 1)), tuple[int, ...]()
        if design.variation:
            grid = design.library.varying
            basis = design.variation.at(
                [p.ravel() for p in np.meshgrid(*grid.values(), indexing="ij")]
            )
            shape = tuple(map(len, grid.values()))
            single = next(iter(grid.items()))
            equation.varies_along, equation.coordinate = (
                single if len(grid) == 1 else (tuple(grid), grid)
            )
        if errors:
            excess = max(self.misfit - NOISE_ALLOWANCE, 0) * self.weighted.numbers
            covariance = self.noise_covariance + self._plain_covariance * excess / SYSTEMATIC_MODES

        def read(shares: np.ndarray) -> tuple[Coefficient, Coefficient | None]:
            """The coefficient at each point is a linear function of the fitted numbers."""
            own = np.flatnonzero(shares)
            reading = shares[own, None] * basis[functions[own]]
            value = (self.model[self.places][own] @ reading).reshape(shape)
            if not errors:
                return value if shape else value.item(), None
            variance = np.sum(reading * (covariance[np.ix_(own, own)] @ reading), axis=0)
            error = np.sqrt(np.abs(variance)).reshape(shape)
            return (value, error) if shape else (value.item(), error.item())

        expansions = [design.plan.fluxes[term].expansion for term in terms]
        for product in dict.fromkeys(product for each in expansions for product in each):
            value, error = read(np.array([each.get(product, 0.0) for each in expansions]))
            equation.coefficients[product] = value
            if error is not None:
                equation.stderr[product] = error
        for term, flux in zip(self.terms, self.fluxes, strict=True):
            if flux.group:
                equation.groups.append(Grouped(flux.group, *read(1.0 * (terms == term))))
        return equation


def noise_scale(misfit: float) -> float:
    """The noise's variance as the residual shows it, over that of the spectrum."""
    return min(max(misfit, 0.8), NOISE_ALLOWANCE)
