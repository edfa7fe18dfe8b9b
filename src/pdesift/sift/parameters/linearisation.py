"""The weak form's rows of some equations, as linear functions of their parameters."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from pdesift.core.algebra import substitute
from pdesift.core.calculus import derivative_by
from pdesift.core.formulas import Formulas
from pdesift.core.terms import Term
from pdesift.sift.fluxes import as_flux
from pdesift.sift.parameters.outcome import covariance_from
from pdesift.sift.thresholds import NOISE_ALLOWANCE, SYSTEMATIC_MODES
from pdesift.sift.weak_fit.design import Design, Weighted
from pdesift.sift.weak_fit.estimate import noise_scale
from pdesift.sift.weak_fit.shared_noise import with_shared_noise
from pdesift.sift.weak_form.weak_library import WeakLibrary


class Sums(NamedTuple):
    """With J the rows' derivatives and r their residuals. Those of separate data add up."""

    information: np.ndarray  # J'J
    gradient: np.ndarray  # J'r
    # The covariance that the noise gives J'r.
    noise: np.ndarray
    # What r'r holds beyond the noise.
    excess: float

    def inverse(self, values: np.ndarray, scales: np.ndarray) -> np.ndarray:
        return covariance_from(self.information, values, scales)

    def covariance(self, values: np.ndarray, scales: np.ndarray) -> np.ndarray:
        plain = self.inverse(values, scales)
        # No cell moves a combination that the data leaves open, so that keeps its plain variance.
        undetermined = plain - plain @ self.information @ plain
        return plain @ self.noise @ plain + plain * self.excess / SYSTEMATIC_MODES + undetermined


class Linearisation:
    """Per plan, a table has each term's coefficient at `values`, and its derivative by each."""

    def __init__(self, library: WeakLibrary, tables: list[np.ndarray], values: np.ndarray) -> None:
        if not np.isfinite(library.columns).all():
            raise FloatingPointError
        self.library, self.tables, self.values = library, tables, values
        self.designs = [Design(library, plan) for plan in library.plans]

    @staticmethod
    def of(library: WeakLibrary, formulas: Formulas, values: np.ndarray) -> "Linearisation":
        named = dict(zip(formulas.parameters, values.tolist(), strict=True))
        plans, tables = [], []
        constants = (*library.about["dims"], *library.about["scalars"])
        for old, terms in zip(library.plans, formulas.sides.values(), strict=True):
            sums = [terms, *(derivative_by(terms, parameter) for parameter in formulas.parameters)]
            sums = [substitute(each, named) for each in sums]
            needed = list(dict.fromkeys(term for each in sums for term in each)) or [Term()]
            own = {term: as_flux(term, constants) for term in needed}
            plans.append(replace(old, fluxes=tuple(own.values())))
            table = [[s.get(t, 0) / own[t].expansion[t] for s in sums] for t in needed]
            tables.append(np.array(table) + 0.0)
        return Linearisation(library.with_plans(plans), tables, values)

    def keep(self, wanted: Sequence[bool]) -> None:
        """Drop the other equations, before anything is computed."""
        self.designs = list(compress(self.designs, wanted))
        self.tables = list(compress(self.tables, wanted))

    @property
    def models(self) -> list[np.ndarray]:
        return [table[:, :1] for table in self.tables]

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

    def wholes(self) -> np.ndarray:
        """Per equation: the left-hand side's mean square over the noise's variance."""
        pairs = zip(self.weighted, self.designs, strict=True)
        return np.array([weighted.power(design.target) for weighted, design in pairs])

    def real_system(self) -> tuple[np.ndarray, np.ndarray]:
        scaled = [r * w.scale for r, w in zip(self.residuals, self.weighted, strict=True)]
        rows = np.column_stack([np.concatenate(self.jacobians), np.concatenate(scaled)])
        rows = np.concatenate([rows.real, rows.imag])
        return rows[:, :-1], rows[:, -1]

    def sums(self, stated_errors: bool) -> Sums:
        """The noise comes from each cell's effect, as rows and equations share their noise."""
        effects: dict[object, np.ndarray] = {}
        parts = [
            (design, weighted.model, own.conj() * weighted.scale[:, None])
            for design, weighted, own in zip(
                self.designs, self.weighted, self.jacobians, strict=True
            )
        ]
        for design, model, scores in parts:
            for patch, by_source in enumerate(design.influences_by_source(model, scores)):
                for source, effect in by_source.items():
                    effects[patch, source] = effects.get((patch, source), 0) + effect.real
        noise = np.sum([effect @ effect.T for effect in effects.values()], axis=0)
        for part in parts:
            noise = with_shared_noise(noise, *part)
        (jacobian, residual), misfits = self.real_system(), self.misfits(self.weighted)
        scale = max(noise_scale(float(misfits.mean())), stated_errors)
        return Sums(
            jacobian.T @ jacobian,
            jacobian.T @ residual,
            scale * noise,
            np.maximum(misfits - NOISE_ALLOWANCE, 0).sum() * self.weighted[0].numbers,
        )
