"""The units of coefficients, from the `units` attributes of fields and coordinates.

Units are symbols with powers; nothing is converted. `m/s`, `m s-1` and `m*s**-1` are the same.
Any other text is one symbol, and `[u]` stands for the units of a `u` that states none.

Unit libraries do not fit this job. Pint refuses the netCDF spelling `kg m-3` and reads `a.u.` as
years times daltons. UDUNITS converts, so that `km m^-1` becomes 1000, and refuses `px/frame`.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.core.formulas import Formulas
from pdesift.core.geometry import Geometry
from pdesift.core.parsing import Parser
from pdesift.core.result import ByTerm, Equation
from pdesift.core.runs import dims, names
from pdesift.core.terms import Function, Group, Sum, Term, Variable

Powers = Counter[str]

_PURE_NUMBERS = {"1", "-", "none", "dimensionless", "unitless"}
_SYMBOL = re.compile(r"\s*([*/.·]?)\s*((?:[^\W\d]|[°%])+)(?:(?:\^|\*\*)?([-+]?\d{1,2}))?(?!\w)")
_SUPERSCRIPTS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
# Stands for the radius of the globe. No text can hold this name.
_RADIUS = "radius\n"


class _Lengths(Geometry):
    """A globe whose operators have the right units and no other meaning: degrees become lengths."""

    def _per_length(self, axis: str) -> Sum:
        powers = [(Variable(axis), 1), (Variable(_RADIUS), -1)] if axis in self.curved else []
        return {Term.from_powers(powers): 1}

    def _widening(self, axis: str) -> Sum:
        return {}


def with_units(equations: list[Equation], run: xr.Dataset) -> list[Equation]:
    """The equations with `units` filled in, if the run states any."""
    known = _stated(run)
    return [_annotated(equation, known, run) for equation in equations] if known else equations


def units_of(variable: Variable, run: xr.Dataset) -> str:
    """Of a field or a derivative; empty if the run states no units."""
    known = _stated(run)
    return _write(_of_term(Term.of(variable), known)) if known else ""


def parameter_units(texts: str | Sequence[str], run: xr.Dataset) -> dict[str, str]:
    """The units that balance the equations, for the parameters whose units follow from that."""
    if not (known := _stated(run)):
        return {}
    formulas = Formulas.parse(texts, names(run), dims(run), None, None, *_setting(run))
    rows, products = formulas.balances()
    rests = [_of_product(product, known) for product in products]
    symbols = list(dict.fromkeys(symbol for rest in rests for symbol in rest))
    targets = np.array([[-rest.get(symbol, 0) for symbol in symbols] for rest in rests])
    targets, inverse = targets.reshape(len(rows), len(symbols)), np.linalg.pinv(rows)
    # A number in the equation may have units that it does not show.
    if not np.allclose(rows @ inverse @ targets, targets):
        return {}
    powers, settled = (inverse @ targets).round(6), (inverse @ rows).diagonal() > 0.999
    return {
        parameter.name: _write(dict(zip(symbols, powers[index], strict=True)))
        for index, parameter in enumerate(formulas.parameters)
        if settled[index]
    }


def _stated(run: xr.Dataset) -> dict[str, Powers]:
    """By field and axis; empty if the run states no units at all."""
    used = (*names(run, "field", "input", "scalar"), *dims(run))
    stated = {name: str(run.variables[name].attrs.get("units", "")) for name in used}
    if not any(stated.values()):
        return {}
    known = {name: _parse(text) for name, text in stated.items() if text.strip()}
    lengths = [run.variables[dim].attrs.get("radius_units") for dim in dims(run)]
    return known | {_RADIUS: Counter([next(filter(None, lengths), "[radius]")])}


def _setting(run: xr.Dataset) -> tuple[list[str], Geometry]:
    """The scalars and the geometry with which to parse a text for its units."""
    geometry = Geometry.of(run)
    own = _Lengths(**vars(geometry)) if geometry.kind == "globe" else geometry
    return [*names(run, "scalar"), _RADIUS], own


def _leading_part(group: Group, run: xr.Dataset) -> Term:
    """The part with the highest derivatives, whose weight is the least likely to hide units."""
    parts = [term for term, _ in group.parts]
    if Geometry.of(run).kind == "globe":
        with suppress(InputError):
            parts = list(Parser(group.text, names(run), dims(run), "term", *_setting(run)).whole())
    return max(parts, key=lambda term: max((len(v.derivative) for v in term.variables), default=-1))


def _of_product(powers: Mapping[Variable, float], known: dict[str, Powers]) -> dict[str, float]:
    total: dict[str, float] = defaultdict(float)
    for variable, power in powers.items():
        for symbol, own in _of_term(Term.of(variable), known).items():
            total[symbol] += own * power
    return total


def _annotated(equation: Equation, known: dict[str, Powers], run: xr.Dataset) -> Equation:
    def of_coefficient(term: Term) -> str:
        powers = _of_term(Term.of(equation.lhs), known)
        powers.subtract(_of_term(term, known))
        return _write(powers)

    return replace(
        equation,
        units=ByTerm({term: of_coefficient(term) for term in equation.coefficients}),
        groups=[
            replace(own, units=of_coefficient(_leading_part(own.group, run)))
            for own in equation.groups
        ],
        alternatives=[_annotated(other, known, run) for other in equation.alternatives],
    )


def _parse(text: str) -> Powers:
    # The origin of a time axis does not bear on a rate.
    text = text.split(" since ")[0].strip()
    if text.lower() in _PURE_NUMBERS:
        return Counter()
    rest = re.sub(r"^1\s*(?=/)", "", text.translate(_SUPERSCRIPTS))
    powers: Powers = Counter()
    while match := _SYMBOL.match(rest):
        operator, symbol, power = match.groups()
        # Side by side without an operator, long words are prose ("degrees Celsius"), and after
        # a slash ("W/m K") writers disagree on what is meant.
        if powers and not operator and not power and (len(symbol) > 3 or "/" in text):
            break
        powers[symbol] += int(power or 1) * (-1 if operator == "/" else 1)
        rest = rest[match.end() :]
    return Counter([f"({text})"]) if rest.strip() else powers


def _of_term(term: Term, known: dict[str, Powers]) -> Powers:
    total: Powers = Counter()
    for factor, power in term.powers:
        if isinstance(factor, Variable):
            own, *axes = (
                known.get(n, Counter([f"[{n}]"])) for n in (factor.name, *factor.derivative)
            )
            own = own.copy()
            for axis in axes:
                own.subtract(axis)
        elif fraction := factor.as_power():
            own = _of_term(next(iter(fraction[0])), known)
            own = Counter({symbol: p * fraction[1] for symbol, p in own.items()})
        elif factor.name in ("", "abs", "conj"):
            own = _of_argument(factor, known)
        elif factor.name == "sqrt" and (inner := _write(_of_argument(factor, known))) != "1":
            own = Counter([f"sqrt({inner})"])
        else:
            own = Counter()
        total.update({symbol: p * power for symbol, p in own.items()})
    return total


def _of_argument(function: Function, known: dict[str, Powers]) -> Powers:
    """The units of the part of a sum that has the fewest hidden in its coefficient."""
    return _of_term(min(function.parts, key=lambda p: (p[1] != 1, not p[0].powers))[0], known)


def _write(powers: Mapping[str, float]) -> str:
    ordered = sorted(powers.items(), key=lambda item: item[1] < 0)
    return " ".join(s if p == 1 else f"{s}^{p:g}" for s, p in ordered if p) or "1"
