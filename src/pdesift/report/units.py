"""The units of coefficients, from the `units` attributes of fields and coordinates.

Units are symbols with powers; nothing is converted. `m/s`, `m s-1` and `m*s**-1` are the same.
Any other text is one symbol, and `[u]` stands for the units of a `u` that states none.

Unit libraries do not fit this job. Pint refuses the netCDF spelling `kg m-3` and reads `a.u.` as
years times daltons. UDUNITS converts, so that `km m^-1` becomes 1000, and refuses `px/frame`.
"""

import re
from collections import Counter
from dataclasses import replace

import xarray as xr

from pdesift.core.result import ByTerm, Equation
from pdesift.core.runs import dims, names
from pdesift.core.terms import Term, Variable

Powers = Counter[str]

_PURE_NUMBERS = {"1", "-", "none", "dimensionless", "unitless"}
_SYMBOL = re.compile(r"\s*([*/.·]?)\s*((?:[^\W\d]|[°%])+)(?:(?:\^|\*\*)?([-+]?\d{1,2}))?(?!\w)")
_SUPERSCRIPTS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")


def with_units(equations: list[Equation], run: xr.Dataset) -> list[Equation]:
    """The equations with `units` filled in, if the run states any."""
    stated = {n: str(run.variables[n].attrs.get("units", "")) for n in (*names(run), *dims(run))}
    if not any(stated.values()):
        return equations
    known = {n: _parse(text) if text.strip() else Counter([f"[{n}]"]) for n, text in stated.items()}
    return [_annotated(equation, known) for equation in equations]


def _annotated(equation: Equation, known: dict[str, Powers]) -> Equation:
    units = ByTerm[str]()
    for term in equation.coefficients:
        powers = _of_term(Term.of(equation.lhs), known)
        powers.subtract(_of_term(term, known))
        units[term] = _write(powers)
    alternatives = [_annotated(other, known) for other in equation.alternatives]
    return replace(equation, units=units, alternatives=alternatives)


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
            own = known[factor.name].copy()
            for dim in factor.derivative:
                own.subtract(known[dim])
        elif factor.name in ("abs", "conj"):
            own = _of_term(factor.argument, known)
        elif factor.name == "sqrt" and (inner := _write(_of_term(factor.argument, known))) != "1":
            own = Counter([f"sqrt({inner})"])
        else:
            own = Counter()
        total.update({symbol: p * power for symbol, p in own.items()})
    return total


def _write(powers: Powers) -> str:
    ordered = sorted(powers.items(), key=lambda item: item[1] < 0)
    return " ".join(s if p == 1 else f"{s}^{p}" for s, p in ordered if p) or "1"
