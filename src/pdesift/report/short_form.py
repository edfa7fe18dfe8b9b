"""An equation as it is printed: each sum that has one coefficient counts as one term."""

from typing import NamedTuple

from pdesift.core.result import Coefficient, Equation
from pdesift.core.terms import Group, Term
from pdesift.dynamics.coefficients import collapsed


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
