"""What the user asks for: which equations, from which terms."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Generic, TypeVar

import xarray as xr

from pdesift.core.errors import InputError
from pdesift.core.parsing import parse_term
from pdesift.core.runs import dims, names
from pdesift.core.terms import Group, Term, Variable

MAX_DEGREE = 8
MAX_ORDER = 8
# The papers' methods take single terms only.
Offered = TypeVar("Offered", bound=Term | Group)


@dataclass(frozen=True)
class Candidates(Generic[Offered]):
    """One equation to find: its left-hand side, the terms on offer and those that it must have."""

    lhs: Variable
    terms: tuple[Offered, ...]
    forced: tuple[Offered, ...] = ()
    excluded: tuple[Offered, ...] = ()
    # Whether the user listed the terms, in place of the default ones.
    listed: bool = False


@dataclass(frozen=True)
class Search:
    """The equations and terms to consider, as text.

    An entry of `terms`, `extra`, `include` or `exclude` holds for every equation, or for one if
    it starts with that equation's left-hand side and a colon: `"v_t: u*v"`.
    """

    lhs: str | None = None
    vary: str | None = None
    degree: int = 3
    order: int = 4
    terms: Sequence[str] | None = None
    extra: Sequence[str] = ()
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()

    def __post_init__(self) -> None:
        for name, limit in (("degree", MAX_DEGREE), ("order", MAX_ORDER)):
            if not isinstance(getattr(self, name), Integral) or getattr(self, name) not in range(
                limit + 1
            ):
                raise InputError(f"`{name}` must be a whole number from 0 to {limit}.")
        if isinstance(self.vary, list | tuple):
            object.__setattr__(self, "vary", ",".join(map(str, self.vary)))
        for name in ("terms", "extra", "include", "exclude"):
            if isinstance(getattr(self, name), str):
                object.__setattr__(self, name, [getattr(self, name)])

    def left_hand_sides(self, run: xr.Dataset) -> list[Variable]:
        time = dims(run)[0]
        if self.lhs is None:
            return [Variable(name, (time,)) for name in names(run, "field")]
        term = parse_term(self.lhs, names(run), dims(run))
        for name in names(run):
            for lhs in (Variable(name, (time,)), Variable(name, (time, time))):
                if term == Term.of(lhs):
                    return [lhs]
        field = names(run)[0]
        raise InputError(
            f"The left-hand side must be a first or second time derivative, such as {field}_t or "
            f"{field}_tt, not {self.lhs!r}."
        )

    def varying(self, run: xr.Dataset) -> tuple[str, ...]:
        """What the coefficients vary with: up to two axes, or a field. `t` always means time."""
        if self.vary is None:
            return ()
        fields, axes = names(run), dims(run)
        known = {"t": axes[0]} | ({"u": fields[0]} if len(fields) == 1 else {})
        known |= {name: name for name in (*fields, *axes)}
        asked = [self.vary] if self.vary in known else str(self.vary).split(",")
        chosen = tuple(known.get(name.strip(), "") for name in asked)
        two_axes = len(chosen) == len({*chosen} & {*axes}) == 2
        if not (two_axes or (len(chosen) == 1 and chosen[0])):
            raise InputError(
                f"Coefficients cannot vary along {self.vary!r}: choose one or two of "
                f"{', '.join(axes)}, or one of the fields {', '.join(fields)}."
            )
        return chosen

    def candidates(
        self,
        run: xr.Dataset,
        default_terms: Callable[[Variable], Sequence[Offered]],
        parse: Callable[[str, xr.Dataset], Offered],
    ) -> list[Candidates[Offered]]:
        """One entry per equation. `default_terms(lhs)` is used unless `terms` lists some for it."""
        sides = self.left_hand_sides(run)
        plans = []
        for lhs in sides:
            listed, extra, forced, excluded = (
                [parse(text, run) for text in _texts_for(lhs, entries or (), run, sides)]
                for entries in (self.terms, self.extra, self.include, self.exclude)
            )
            if clash := set(forced) & set(excluded):
                raise InputError(f"{clash.pop()} is both included and excluded: drop one of them.")
            offered = dict.fromkeys([*(listed or default_terms(lhs)), *extra, *forced])
            terms = tuple(term for term in offered if term not in excluded)
            if not terms:
                raise InputError(f"No term is left for {lhs}: list more, or exclude fewer.")
            parts = (dict(term.parts) if isinstance(term, Group) else [term] for term in terms)
            if any(Term.of(lhs) in own for own in parts):
                raise InputError(f"{lhs} cannot be a term of its own equation: remove it.")
            must = tuple(dict.fromkeys(forced))
            plans.append(Candidates(lhs, terms, must, tuple(excluded), bool(listed)))
        return plans


def _texts_for(
    lhs: Variable, entries: Sequence[str], run: xr.Dataset, sides: list[Variable]
) -> list[str]:
    texts = []
    for entry in entries:
        # A colon may also be part of a field's name.
        scoped = ":" in entry and not any(":" in name for name in names(run))
        scope, text = entry.split(":", 1) if scoped else (str(lhs), entry)
        target = parse_term(scope, names(run), dims(run))
        if target not in [Term.of(side) for side in sides]:
            known = ", ".join(map(str, sides))
            raise InputError(f"{entry!r} names no equation that is sought: use one of {known}.")
        if target == Term.of(lhs):
            texts.append(text)
    return texts
