"""Equations with named parameters, as a user gives them to `fit`."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real

import numpy as np

from pdesift.core.algebra import add
from pdesift.core.errors import InputError
from pdesift.core.geometry import Geometry
from pdesift.core.parsing import Parser
from pdesift.core.terms import Function, Sum, Term, Variable, variables_of

MAX_PARAMETERS = 40
Bounds = Mapping[str, Sequence[float | None]]


@dataclass(frozen=True)
class Formulas:
    """Each left-hand side equals its sum, in which parameters are variables like any other."""

    sides: dict[Variable, Sum]
    parameters: tuple[Variable, ...]
    # Per parameter. A start is NaN if the user gave none.
    start: np.ndarray
    lower: np.ndarray
    upper: np.ndarray

    @staticmethod
    def parse(
        texts: str | Sequence[str],
        fields: Sequence[str],
        dims: Sequence[str],
        start: Mapping[str, float] | None = None,
        bounds: Bounds | None = None,
        scalars: Sequence[str] = (),
        geometry: Geometry | None = None,
    ) -> "Formulas":
        sides, names = dict[Variable, Sum](), list[str]()
        for text in texts if isinstance(texts, list | tuple) else [texts]:
            parser = Parser(text, fields, dims, "equation", scalars, geometry)  # type: ignore[arg-type]
            lhs, terms = _equation(parser)
            if any(other.name == lhs.name for other in sides):
                raise InputError(f"There are two equations for {lhs.name}: give one per field.")
            sides[lhs] = terms
            names += [name for name in parser.parameters if Variable(name) in variables_of(terms)]
        names = list(dict.fromkeys(names))
        if not 0 < len(names) <= MAX_PARAMETERS:
            raise InputError(
                f"The equations have {len(names)} parameters, and `fit` takes from 1 to "
                f"{MAX_PARAMETERS}: write a name, such as D, for each unknown number."
            )
        return Formulas(sides, tuple(map(Variable, names)), *_limits(names, start, bounds))

    @property
    def residuals(self) -> tuple[Sum, ...]:
        """Each left-hand side minus its right-hand side."""
        return tuple(
            add([(Term.of(lhs), 1), *((term, -c) for term, c in terms.items())])
            for lhs, terms in self.sides.items()
        )

    @property
    def variables(self) -> frozenset[Variable]:
        """All that the equations hold besides the parameters."""
        terms = (term for residual in self.residuals for term in residual)
        return variables_of(terms).difference(self.parameters)

    def balances(self) -> tuple[np.ndarray, list[dict[Variable, float]]]:
        """The products that have no units, and that are about 1 where every term matters.

        Each is a row of the parameters' powers, and the powers of the other variables.
        """
        products = [
            product
            for lhs, terms in self.sides.items()
            for product in _ratios(terms, {lhs: 1.0})
            if any(product.get(parameter) for parameter in self.parameters)
        ]
        rows = [[product.pop(p, 0.0) for p in self.parameters] for product in products]
        return np.reshape(rows, (-1, len(self.parameters))), products


def _equation(parser: Parser) -> tuple[Variable, Sum]:
    left, right = parser.whole(until="="), parser.whole()
    time = parser.dims["t"]
    rates = [Variable(name, (time,) * n) for name in parser.fields.values() for n in (1, 2)]
    lhs = next((rate for rate in rates if left == {Term.of(rate): 1}), None)
    if lhs is None:
        parser.fail("its left-hand side must be a field's first or second time derivative, alone")
    if lhs in variables_of(right):
        parser.fail(f"{lhs} is on both sides")
    # D_xx*u_xx has a parameter, but in D*v_xx a field's name is wrong.
    for term in right:
        if not any(variable.derivative for variable in term.variables):
            for name in sorted({v.name for v in term.variables} & set(parser.parameters)):
                stem, _, suffix = name.rpartition("_")
                if stem and re.fullmatch(f"({'|'.join(map(re.escape, parser.dims))})+", suffix):
                    parser.fail(f"{name} looks like a derivative, but {stem} is no field")
    return lhs, right


def _limits(
    names: list[str], start: Mapping[str, float] | None, bounds: Bounds | None
) -> np.ndarray:
    """The rows start, lower and upper."""
    start, bounds = start or {}, bounds or {}
    if not (isinstance(start, Mapping) and isinstance(bounds, Mapping)):
        raise InputError(f"Give `start` and `bounds` as dicts by name: {', '.join(names)}.")
    if unknown := [name for name in (*start, *bounds) if name not in names]:
        raise InputError(f"{unknown[0]} is no parameter: they are {', '.join(names)}.")
    columns = []
    for name in names:
        value, ends = start.get(name, math.nan), bounds.get(name, (None, None))
        if not _is_pair(ends):
            raise InputError(f"Give the bounds of {name} as two numbers; either may be None.")
        low = -math.inf if ends[0] is None else ends[0]
        high = math.inf if ends[1] is None else ends[1]
        if not low < high:
            raise InputError(f"The bounds of {name} leave it no room: give the lower one first.")
        usable = isinstance(value, Real) and math.isfinite(value) and low <= float(value) <= high
        if name in start and not usable:
            raise InputError(f"The start of {name} must be a number within its bounds.")
        columns.append((value, low, high))
    return np.array(columns, float).T


def _is_pair(ends: object) -> bool:
    listed = isinstance(ends, list | tuple | np.ndarray) and len(ends) == 2
    return listed and all(end is None or isinstance(end, Real) for end in ends)  # type: ignore[attr-defined]


def _ratios(terms: Sum, reference: dict[Variable, float]) -> Iterator[dict[Variable, float]]:
    for term in terms:
        own = _powers(term)
        if own is not None:
            yield {v: own.get(v, 0.0) - reference.get(v, 0.0) for v in {*own, *reference}}
        for factor, _ in term.powers:
            if isinstance(factor, Function) and not _is_power(factor):
                inner = _powers(factor.parts[0][0]) if factor.name in _HOMOGENEOUS else {}
                yield from _ratios(factor.argument, inner or {})


# The functions whose value has the units of their argument, to this power.
_HOMOGENEOUS = {"": 1.0, "abs": 1.0, "conj": 1.0, "sqrt": 0.5}


def _is_power(factor: Function) -> bool:
    inner = (f for term in factor.argument for f, _ in term.powers)
    return factor.name == "exp" and any(isinstance(f, Function) and f.name == "log" for f in inner)


def _powers(term: Term) -> dict[Variable, float] | None:
    """The product of variables that has the term's units; None if a parameter is an exponent."""
    total: dict[Variable, float] = {}
    for factor, power in term.powers:
        own: dict[Variable, float] | None = {}
        scale = 1.0
        if isinstance(factor, Variable):
            own = {factor: 1.0}
        elif fraction := factor.as_power():
            own, scale = _powers(next(iter(fraction[0]))), fraction[1]
        elif _is_power(factor):
            return None
        elif factor.name in _HOMOGENEOUS:
            own, scale = _powers(factor.parts[0][0]), _HOMOGENEOUS[factor.name]
        if own is None:
            return None
        for variable, exponent in own.items():
            total[variable] = total.get(variable, 0.0) + power * scale * exponent
    return total
