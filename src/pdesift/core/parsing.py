"""Read a term from text. A grammar of products, powers and named functions; never `eval`."""

import math
import re
from collections.abc import Sequence
from typing import NoReturn

from pdesift.core.errors import InputError
from pdesift.core.terms import FUNCTIONS, Function, Term, Variable

MAX_POWER = 12
MAX_LENGTH = 300
_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"


def parse_term(
    text: str, fields: Sequence[str] = ("u", "v", "w"), dims: Sequence[str] = ("t", "x", "y", "z")
) -> Term:
    """Parse text such as `x**2*u`, `u_x/x` or `sin(2*u)`.

    `dims` has time first; `t` always stands for time, and `u` for a sole field. Names are matched
    against `fields` and `dims`, so they need not be Python identifiers.
    """
    parser = _Parser(text, fields, dims)
    if len(text) > MAX_LENGTH:
        parser.fail(f"it is longer than {MAX_LENGTH} characters")
    scale, term = parser.product()
    if parser.rest.strip():
        parser.fail(f"unexpected {parser.rest.strip()!r}")
    if scale != 1:
        parser.fail("a term has no coefficient of its own")
    return term


def _any_of(names: Sequence[str]) -> str:
    return "|".join(re.escape(name) for name in sorted(names, key=len, reverse=True))


class _Parser:
    def __init__(self, text: str, fields: Sequence[str], dims: Sequence[str]) -> None:
        self.text = self.rest = text
        self.fields = {name: name for name in fields}
        if len(fields) == 1 and "u" not in dims:
            self.fields["u"] = fields[0]
        self.dims = {"t": dims[0]} | {dim: dim for dim in dims}

    def fail(self, cause: str) -> NoReturn:
        fields = list(dict.fromkeys(self.fields.values()))
        field, dim = fields[0], list(self.dims)[-1]
        raise InputError(
            f"Cannot read the term {self.text[:60]!r}: {cause}. Write a product such as "
            f"{field}**2*{field}_{dim} or sin({field}), from the fields {', '.join(fields)} "
            f"and the axes {', '.join(dict.fromkeys(self.dims.values()))}."
        )

    def take(self, pattern: str) -> re.Match[str] | None:
        match = re.match(rf"\s*(?:{pattern})", self.rest)
        if match:
            self.rest = self.rest[match.end() :]
        return match

    def product(self) -> tuple[float, Term]:
        scale, term, sign = (-1.0 if self.take("-") else 1.0), Term(), 1
        while True:
            number, factor = self.atom()
            exponent = self.take(r"(?:\*\*|\^)\s*(-?\d+)")
            power = sign * (int(exponent[1]) if exponent else 1)
            if abs(power) > MAX_POWER:
                self.fail(f"powers go up to {MAX_POWER}")
            scale *= number**power
            term *= Term.from_powers((f, p * power) for f, p in factor.powers)
            if not (operator := self.take(r"([*/])")):
                return scale, term
            sign = 1 if operator[1] == "*" else -1

    def atom(self) -> tuple[float, Term]:
        if call := self.take(rf"({_any_of(list(FUNCTIONS))})\s*\("):
            scale, argument = self.product()
            if not self.take(r"\)"):
                self.fail(f"{call[1]}( takes one product and a closing bracket")
            return 1.0, Term.of(Function(call[1], argument, scale))
        dim = _any_of(list(self.dims))
        if field := self.take(rf"({_any_of(list(self.fields))})(?:_((?:_?(?:{dim}))+))?(?!\w)"):
            derivative = tuple(self.dims[name] for name in re.findall(dim, field[2] or ""))
            return 1.0, Term.of(Variable(self.fields[field[1]], derivative))
        if coordinate := self.take(rf"({dim})(?!\w)"):
            return 1.0, Term.of(Variable(self.dims[coordinate[1]]))
        if self.take(r"pi(?!\w)"):
            return math.pi, Term()
        if number := self.take(f"({_NUMBER})"):
            if not 1e-20 < float(number[1]) < 1e20:
                self.fail(f"the number {number[1]} is out of range")
            return float(number[1]), Term()
        return self.fail(f"unknown name at {self.rest.strip()[:30]!r}")
