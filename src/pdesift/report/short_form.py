"""An equation as it is printed: each sum that has one coefficient counts as one term."""

from typing import NamedTuple

import numpy as np

from pdesift.core.result import Coefficient, Equation
from pdesift.core.terms import Group, Term
from pdesift.dynamics.coefficients import collapsed

# A varying coefficient is undetermined where its standard error is over this share of its size.
VAGUE = 0.25


class Entry(NamedTuple):
    # From 1. A varying coefficient is called c_1, c_2, ... after it.
    number: int
    term: Term | Group
    # An array only if it varies.
    coefficient: Coefficient
    stderr: Coefficient | None
    units: str
    minor: bool

    @property
    def parts(self) -> dict[Term, float]:
        return dict(self.term.parts) if isinstance(self.term, Group) else {self.term: 1.0}

    @property
    def determined(self) -> np.ndarray:
        """A varying coefficient, with NaN where the data says little of it, as where u is level."""
        values = np.asarray(self.coefficient)
        errors = np.broadcast_to(np.abs(0.0 if self.stderr is None else self.stderr), values.shape)
        usable = np.isfinite(values) & (errors > 0)
        if not usable.any():
            return values
        size = np.average(abs(values[usable]) ** 2, weights=errors[usable] ** -2.0) ** 0.5
        vague = errors > VAGUE * np.maximum(size, np.nanmedian(errors) / VAGUE)
        return np.where(vague, np.nan, values)


def entries(equation: Equation) -> list[Entry]:
    """In the order of the terms that they multiply out to."""
    places = {term: place for place, term in enumerate(equation.coefficients)}
    found, grouped = [], set[Term]()
    for own in equation.groups:
        parts = {term for term, _ in own.group.parts}
        grouped |= parts
        minor = parts <= equation.minor
        found.append(Entry(0, own.group, own.coefficient, own.stderr, own.units or "", minor))
    for term, value in equation.ungrouped.items():
        # The stored error is that of the whole coefficient, of which a group has a share.
        stderr = None if term in grouped else equation.stderr.get(term)
        units = equation.units.get(term, "")
        found.append(Entry(0, term, value, stderr, units, term in equation.minor))
    found.sort(key=lambda entry: min(places.get(term, len(places)) for term in entry.parts))
    return [
        entry._replace(number=number, coefficient=collapsed(entry.coefficient))
        for number, entry in enumerate(found, 1)
    ]
