"""A candidate term as the weak form takes it: derivatives of products."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from pdesift.core.calculus import total_derivative
from pdesift.core.terms import Group, Term, Variable


@dataclass(frozen=True)
class Flux:
    """The derivative `outer` of the product `inner`. The weak form never takes that derivative."""

    inner: Term
    outer: tuple[str, ...] = ()
    # The coordinates and scalars among its variables.
    constants: tuple[str, ...] = ()
    # What it pays for having been one of many guesses of a wider search.
    surcharge: float = field(default=0.0, compare=False)
    # If it holds a number that was fitted too: its derivative by that number, up to a factor.
    slope: "Flux | None" = field(default=None, compare=False)

    @property
    def parts(self) -> "tuple[tuple[Flux, float], ...]":
        return ((self, 1.0),)

    @cached_property
    def expansion(self) -> dict[Term, float]:
        """The same, multiplied out."""
        terms = total_derivative(self.inner, self.outer, self.constants)
        return {term: weight.real for term, weight in terms.items()}

    @property
    def group(self) -> Group | None:
        """Its short form, if it multiplies out into several terms."""
        text = f"d_{str(Variable('', self.outer))[1:]}({self.inner})"
        return Group(text, tuple(self.expansion.items())) if len(self.expansion) > 1 else None

    @cached_property
    def order(self) -> int:
        """The highest derivative that it holds."""
        return len(self.outer) + max((len(v.derivative) for v in self.inner.variables), default=0)

    @cached_property
    def degree(self) -> int:
        """Its degree in the fields. Coordinates and scalars do not count."""
        return sum(
            abs(p) for f, p in self.inner.powers if not _is_given(Term.of(f), self.constants)
        )


@dataclass(frozen=True)
class Combination:
    """Fluxes that share one coefficient."""

    group: Group
    parts: tuple[tuple[Flux, float], ...]

    @cached_property
    def expansion(self) -> dict[Term, float]:
        return dict(self.group.parts)

    @property
    def order(self) -> int:
        return max(flux.order for flux, _ in self.parts)

    @property
    def degree(self) -> int:
        return max(flux.degree for flux, _ in self.parts)

    @property
    def surcharge(self) -> float:
        return max(flux.surcharge for flux, _ in self.parts)


Candidate = Flux | Combination


def as_flux(term: Term, constants: Collection[str] = ()) -> Flux:
    """Move the derivative outside where that can be done exactly: u**2*u_x is (u**3)_x / 3."""
    given = Term(tuple(p for p in term.powers if _is_given(Term((p,)), constants)))
    own = tuple(sorted({variable.name for variable in term.variables}.intersection(constants)))
    match [p for p in term.powers if p not in given.powers]:
        case [(Variable(name, along), 1)]:
            power = 1
        case [(Variable(base, ()), exponent), (Variable(name, (dim,)), 1)] if (
            base == name and exponent > 0
        ):
            power, along = exponent + 1, (dim,)
        case _:
            return Flux(term, (), own)
    if set(along) & set(own):
        return Flux(term, (), own)
    return Flux(given * Term.from_powers([(Variable(name), power)]), along, own)


def as_combination(group: Group, exact: Sequence[Flux], constants: Collection[str]) -> Combination:
    """It is made of the `exact` fluxes as far as it can be, and else of single products."""
    rest, parts = dict(group.parts), []
    for flux in exact:
        weights = [rest.get(term, 0.0) / weight for term, weight in flux.expansion.items()]
        if weights[0] and all(abs(weight / weights[0] - 1) < 1e-9 for weight in weights):
            parts.append((flux, weights[0]))
            rest = {term: weight for term, weight in rest.items() if term not in flux.expansion}
    for term, weight in rest.items():
        flux = as_flux(term, constants)
        parts.append((flux, weight / flux.expansion[term]))
    return Combination(group, tuple(parts))


def _is_given(term: Term, constants: Collection[str]) -> bool:
    """Whether it holds only coordinates and scalars."""
    return all(variable.name in constants for variable in term.variables)
