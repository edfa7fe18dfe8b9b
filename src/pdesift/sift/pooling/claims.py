"""What a result claims, as real numbers that any block of the data can correct."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np
import xarray as xr

from pdesift.core.formulas import Formulas
from pdesift.core.result import ByTerm, Equation, Result
from pdesift.core.runs import dims, names
from pdesift.core.search import Search
from pdesift.core.terms import Function, Group
from pdesift.sift.candidates import Plan
from pdesift.sift.fluxes import as_combination
from pdesift.sift.parameters.by_weak_form import library_of
from pdesift.sift.parameters.estimation import with_values
from pdesift.sift.parameters.linearisation import Linearisation
from pdesift.sift.vocabulary import Vocabulary
from pdesift.sift.weak import library_for


class Claim(Protocol):
    values: np.ndarray
    # The size of each value, or of what it is a part of.
    scales: np.ndarray

    def on(self, run: xr.Dataset) -> Linearisation: ...

    def corrected(self, values: np.ndarray, covariance: np.ndarray) -> Result | None:
        """The result with these values; None if it has to keep its own."""
        ...


class Parameters:
    """The claim of `fit`: the values of its parameters."""

    def __init__(self, result: Result, formulas: Formulas) -> None:
        self.result, self.formulas = result, formulas
        self.values = np.array([each.value for each in result.parameters.values()])
        errors = [each.stderr or 0.0 for each in result.parameters.values()]
        self.scales = np.abs(self.values) + errors

    def on(self, run: xr.Dataset) -> Linearisation:
        return Linearisation.of(library_of([run], self.formulas), self.formulas, self.values)

    def corrected(self, values: np.ndarray, covariance: np.ndarray) -> Result | None:
        allowed = ((self.formulas.lower <= values) & (values <= self.formulas.upper)).all()
        if not (allowed and all(each.determined for each in self.result.parameters.values())):
            return None
        return with_values(self.result, self.formulas, values, covariance)


class Coefficients:
    """The claim of `discover`: a value for each term or group, or two if it is complex."""

    def __init__(self, result: Result, runs: Sequence[xr.Dataset], search: Search) -> None:
        self.result, self.plans, numbers = result, [], list[complex]()
        vocabulary, constants = Vocabulary.of(runs, search), (*dims(runs[0]), *result.scalars)
        for equation in result.equations:
            entries = {entry.group: entry.coefficient for entry in equation.groups}
            entries |= {Group.of(str(t), {t: 1}): c for t, c in equation.ungrouped.items()}
            exact = vocabulary.fluxes(equation.lhs)
            fluxes = tuple(as_combination(group, exact, constants) for group in entries)
            self.plans.append(
                Plan(equation.lhs, str(equation.lhs) in names(runs[0], "rate"), fluxes, ())
            )
            numbers += map(complex, entries.values())
        is_complex = any(np.iscomplexobj(c) for e in result.equations for c in e.major.values())
        # From the values to the coefficients, and the same for each equation alone.
        self.reading = np.kron(np.eye(len(numbers)), [1, 1j] if is_complex else [1])
        ends = np.cumsum([len(plan.fluxes) for plan in self.plans])
        self.readings = np.split(self.reading, ends[:-1])
        self.values = (self.reading.conj().T @ numbers).real
        self.scales = np.abs(self.reading).T @ np.abs(numbers)

    def on(self, run: xr.Dataset) -> Linearisation:
        tables = [np.column_stack([own @ self.values, own]) for own in self.readings]
        return Linearisation(library_for([run], self.plans), tables, self.values)

    def corrected(self, values: np.ndarray, covariance: np.ndarray) -> Result | None:
        factors = (f for e in self.result.equations for t in e.coefficients for f, _ in t.powers)
        # The wider search may have fitted a number inside a function, which is none of `values`.
        if "widened_to" in self.result.diagnostics and any(
            isinstance(f, Function) for f in factors
        ):
            return None

        def read(reading: np.ndarray) -> tuple[complex, float]:
            return (reading @ values).item(), abs(reading.conj() @ covariance @ reading) ** 0.5

        def correct(equation: Equation, plan: Plan, own: np.ndarray) -> Equation:
            shares = {
                t: [f.expansion.get(t, 0) for f in plan.fluxes] for t in equation.coefficients
            }
            terms = {term: read(np.array(each) @ own) for term, each in shares.items()}
            groups = zip(equation.groups, map(read, own), strict=False)
            return replace(
                equation,
                coefficients=ByTerm({term: value for term, (value, _) in terms.items()}),
                stderr=ByTerm({term: error for term, (_, error) in terms.items()}),
                groups=[replace(old, coefficient=c, stderr=error) for old, (c, error) in groups],
            )

        equations = map(correct, self.result.equations, self.plans, self.readings)
        return replace(self.result, equations=list(equations))
