"""Read expressions from text, by recursive descent; never `eval`.

sum     = product (("+" | "-") product)*
product = factor (("*" | "/") factor)*
factor  = ("+" | "-") factor | atom [("**" | "^") factor]
atom    = number | name | function "(" sum ")" | "(" sum ")"
"""

import math
import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import NoReturn

import xarray as xr

from pdesift.core import algebra
from pdesift.core.calculus import derivative_along
from pdesift.core.errors import InputError
from pdesift.core.geometry import Geometry
from pdesift.core.runs import dims, names
from pdesift.core.terms import FUNCTIONS, Group, Sum, Term, Variable, variables_of

MAX_POWER = 12
MAX_LENGTH = 1000
MAX_DEPTH = 20
MAX_TERMS = 200
MAX_ORDER = 8
_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_NAME = r"[^\W\d]\w*"


def parse_term(
    text: str,
    fields: Sequence[str] = ("u", "v", "w"),
    dims: Sequence[str] = ("t", "x", "y", "z"),
    scalars: Sequence[str] = (),
) -> Term:
    """Parse a product such as `x**2*u`, `u_x/x`, `sin(2*u)` or `u/(1 + u)`.

    `dims` has time first; `t` always stands for time, and `u` for a sole field. Names are matched
    against `fields` and `dims`, so they need not be Python identifiers.
    """
    parser = Parser(text, fields, dims, "term", scalars)
    terms = parser.whole()
    if len(terms) != 1:
        parser.fail("a term is one product, so list the parts of a sum one by one")
    ((term, coefficient),) = terms.items()
    if coefficient != 1:
        parser.fail("a term has no coefficient of its own")
    return term


def parse_offered(text: str, run: xr.Dataset) -> Term | Group:
    """A term that a user offers. A sum, or a derivative of one, is a group."""
    parser = Parser(text, names(run), dims(run), "term", names(run, "scalar"), Geometry.of(run))
    terms = parser.whole()
    if list(terms.values()) == [1]:
        return next(iter(terms))
    if not terms:
        parser.fail("it is zero")
    if len(terms) == 1 and not parser.differentiates:
        parser.fail("a term has no coefficient of its own")
    if any(weight.imag for weight in terms.values()):
        parser.fail("the parts of a sum need real weights")
    return Group.of(" ".join(text.split()), terms)


def split_outside_brackets(text: str, separator: re.Pattern[str]) -> list[str]:
    cuts = [
        match.end()
        for match in separator.finditer(text)
        if text.count("(", 0, match.end()) == text.count(")", 0, match.end())
    ]
    pieces = (text[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True))
    return [piece for piece in pieces if piece.strip()]


def _any_of(names: Sequence[str]) -> str:
    return "|".join(re.escape(name) for name in sorted(names, key=len, reverse=True))


class Parser:
    """In an `equation`, a name that is nothing else is a parameter. In a `term` it is refused."""

    def __init__(
        self,
        text: str,
        fields: Sequence[str],
        dims: Sequence[str],
        kind: str,
        scalars: Sequence[str] = (),
        geometry: Geometry | None = None,
    ) -> None:
        if not isinstance(text, str):
            raise InputError(f"Give each {kind} as text, not as {type(text).__name__}.")
        self.text = self.rest = text
        self.kind, self.depth = kind, 0
        self.fields = {name: name for name in fields}
        if len(fields) == 1 and "u" not in dims:
            self.fields["u"] = fields[0]
        self.dims = {"t": dims[0]} | {dim: dim for dim in dims}
        self.scalars, self.geometry = scalars, geometry or Geometry(tuple(dims[1:]))
        self.parameters: list[str] = []
        self.differentiates = False
        # Inside `div`: the axis whose component `grad` gives, or "" for none.
        self.component: str | None = None

    def fail(self, cause: str) -> NoReturn:
        fields, axes = (list(dict.fromkeys(each.values())) for each in (self.fields, self.dims))
        u, t, x = fields[0], self.dims["t"], list(self.dims)[-1]
        example = {
            "term": f"a product such as {u}**2*{u}_{x} or sin({u})",
            "equation": f"it like {Variable(u, (t,))} = D*{Variable(u, (x, x))} - k*{u}",
        }[self.kind]
        raise InputError(
            f"Cannot read the {self.kind} {self.text[:60]!r}: {cause}. Write {example}, from the "
            f"fields {', '.join(fields)} and the axes {', '.join(axes)}."
        )

    def whole(self, until: str = "$") -> Sum:
        """The sum that runs from here to the end of the text, or to the pattern `until`."""
        if len(self.text) > MAX_LENGTH:
            self.fail(f"it is longer than {MAX_LENGTH} characters")
        try:
            terms = self._sum()
            for coefficient in terms.values():
                algebra.constant(coefficient)
        except OverflowError:
            self.fail("a number in it is too large")
        except ArithmeticError as error:
            self.fail(str(error))
        if not self.take(until):
            rest = self.rest.strip()
            self.fail(f"unexpected {rest[:30]!r}" if rest else f"it has no {until!r}")
        return terms

    def take(self, pattern: str) -> re.Match[str] | None:
        match = re.match(rf"\s*(?:{pattern})", self.rest)
        if match:
            self.rest = self.rest[match.end() :]
        return match

    def _sum(self) -> Sum:
        terms = self._product()
        while self.take(r"(?=[-+])"):
            terms = self._bounded(algebra.add([*terms.items(), *self._product().items()]))
        return terms

    def _product(self) -> Sum:
        terms = self._factor(1)
        while operator := self.take(r"([*/])"):
            factor = self._factor(1 if operator[1] == "*" else -1)
            terms = self._bounded(algebra.multiply(terms, factor))
        return terms

    def _factor(self, sign: int) -> Sum:
        """With `sign` -1, its reciprocal, so that the power of a denominator stays in brackets."""
        self.depth += 1
        if self.depth > MAX_DEPTH:
            self.fail(f"it is nested more than {MAX_DEPTH} deep")
        if prefix := self.take(r"([-+])"):
            terms = algebra.multiply(algebra.constant(int(prefix[1] + "1")), self._factor(sign))
        else:
            base = self._atom()
            exponent = self._factor(1) if self.take(r"\*\*|\^") else algebra.constant(1)
            value = algebra.as_constant(exponent)
            if abs(value or 0) > (MAX_POWER if algebra.as_constant(base) is None else 300):
                self.fail(f"powers go up to {MAX_POWER}")
            if value is not None and not value.imag and not value.real % 1:
                terms = algebra.power(base, sign * int(value.real))
            else:
                terms = algebra.power(algebra.raised(base, exponent), sign)
        self.depth -= 1
        return self._bounded(terms)

    def _atom(self) -> Sum:
        dim = _any_of(list(self.dims))
        along = rf"((?:_?(?:{dim}))+)"
        if call := self.take(rf"({_any_of(list(FUNCTIONS))})\s*\("):
            return algebra.apply_function(call[1], self._closed())
        if call := self.take(rf"d_{along}\s*\("):
            terms = self._closed()
            for axis in self._axes(call[1]):
                constants = (*self.geometry.space, *self._constants())
                terms = self._checked(derivative_along(terms, axis, constants))
            return terms
        if call := self.take(r"(laplacian|div|grad)\s*\("):
            return self._checked(self._vector_operator(call[1]))
        if self.scalars and (scalar := self.take(rf"({_any_of(self.scalars)})(?!\w)")):
            return {Term.of(Variable(scalar[1])): 1}
        if field := self.take(rf"({_any_of(list(self.fields))})(?:_{along})?(?!\w)"):
            return {Term.of(Variable(self.fields[field[1]], self._axes(field[2] or ""))): 1}
        if coordinate := self.take(rf"({dim})(?!\w)"):
            return {Term.of(Variable(self.dims[coordinate[1]])): 1}
        if self.take(r"\("):
            return self._closed()
        if self.take(r"pi(?!\w)"):
            return algebra.constant(math.pi)
        if number := self.take(rf"({_NUMBER})(j?)"):
            return algebra.constant(float(number[1]) * (1j if number[2] else 1))
        if name := self.take(rf"({_NAME})(\s*\()?"):
            return self._parameter(name[1], called=bool(name[2]))
        rest = self.rest.strip()
        return self.fail(f"unexpected {rest[:30]!r}" if rest else "it ends too early")

    def _closed(self) -> Sum:
        terms = self._sum()
        if not self.take(r"\)"):
            self.fail("a closing bracket is missing")
        return terms

    def _axes(self, text: str) -> tuple[str, ...]:
        axes = tuple(self.dims[name] for name in re.findall(_any_of(list(self.dims)), text))
        if len(axes) > MAX_ORDER:
            self.fail(f"derivatives go up to order {MAX_ORDER}")
        return axes

    def _constants(self) -> tuple[str, ...]:
        return (self.dims["t"], *self.scalars, *self.parameters)

    def _vector_operator(self, name: str) -> Sum:
        if name == "laplacian":
            return self.geometry.laplacian(self._closed(), self._constants())
        if (self.component is None) != (name == "div"):
            self.fail("grad stands only inside one div, as in div(u*grad(u))")
        if name == "grad":
            axis, inner = self.component, self._closed()
            return self.geometry.gradient(inner, axis, self._constants()) if axis else {}
        start, components = self.rest, []
        for component in ("", *self.geometry.space):
            self.rest, self.component = start, component
            components.append(self._closed())
        self.component = None
        if components[0]:
            self.fail("each part inside div needs a grad, as in div(u*grad(u))")
        return self.geometry.divergence(components[1:], self._constants())

    def _checked(self, derivative: Sum) -> Sum:
        self.differentiates = True
        if any(len(variable.derivative) > MAX_ORDER for variable in variables_of(derivative)):
            self.fail(f"derivatives go up to order {MAX_ORDER}")
        return self._bounded(derivative)

    def _parameter(self, name: str, called: bool) -> Sum:
        if called:
            known = ", ".join([*FUNCTIONS, "d_x", "laplacian", "div", "grad"])
            self.fail(f"{name} is no known function ({known}); a product needs a *")
        stem, _, suffix = name.partition("_")
        alike = get_close_matches(stem.lower(), [f.lower() for f in self.fields], 1, 0.75)
        if alike and len(stem) > 2 and stem not in self.fields:
            self.fail(f"{stem} is no field, but looks like a misspelt one")
        bare = re.fullmatch(
            rf"({_any_of(list(self.fields))})((?:{_any_of(list(self.dims))}){{2,}})", name
        )
        if bare:
            self.fail(f"{name} looks like a derivative, which is written {bare[1]}_{bare[2]}")
        if stem in self.fields and re.fullmatch("[txyz]+", suffix):
            self.fail(f"{name} is a derivative along an axis that the data lacks")
        if self.kind == "term":
            self.fail(f"unknown name {name!r}")
        self.parameters += [name] * (name not in self.parameters)
        return {Term.of(Variable(name)): 1}

    def _bounded(self, terms: Sum) -> Sum:
        if len(terms) > MAX_TERMS:
            self.fail(f"multiplied out, it has over {MAX_TERMS} terms")
        if any(abs(power) > MAX_POWER for term in terms for _, power in term.powers):
            self.fail(f"powers go up to {MAX_POWER}")
        return terms
