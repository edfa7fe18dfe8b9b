"""Find the sums in an equation given to `fit` that have one coefficient, for its shorter form."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.core.parsing import parse_offered, split_outside_brackets
from pdesift.core.result import Equation, Grouped
from pdesift.core.runs import names
from pdesift.core.terms import Group

# A sign that follows an operator or the e of a number starts no new summand.
_SUMMAND = re.compile(r"(?<![*/^\s])(?<![0-9.][eE])\s*(?=[-+])")
_FACTOR = re.compile(r"(?<!\*)(?=[*/](?!\*))")


def groups_in(equation: Equation, text: str, run: xr.Dataset) -> list[Grouped]:
    """`equation` is `text` with fitted values, multiplied out."""
    groups: list[Grouped] = []
    free = dict(equation.coefficients)
    for group in _sums(text.partition("=")[2], names(run), run):
        if not all(term in free for term, _ in group.parts):
            continue
        shares = np.array([free[term] / weight for term, weight in group.parts])
        if np.allclose(shares, shares[0], 1e-9, 0):
            term, weight = group.parts[0]
            groups.append(Grouped(group, shares[0].item(), equation.stderr[term] / abs(weight)))
            free = {term: c for term, c in free.items() if term not in dict(group.parts)}
    return groups


def _sums(right_side: str, fields: Sequence[str], run: xr.Dataset) -> Iterator[Group]:
    """The Laplacians, and what is left of each summand without its parameters."""
    texts = [f"laplacian({name})" for name in fields]
    for summand in split_outside_brackets(right_side, _SUMMAND):
        factors = split_outside_brackets("*" + summand.strip().lstrip("+-"), _FACTOR)
        known = "".join(factor for factor in factors if _has_variables(factor[1:], run))
        texts.append(known[1:] if known.startswith("*") else f"1{known}")
    for text in texts:
        with suppress(InputError):
            if isinstance(group := parse_offered(text, run), Group) and len(group.parts) > 1:
                yield group


def _has_variables(factor: str, run: xr.Dataset) -> bool:
    """False for a number, and for what holds a parameter."""
    try:
        parsed = parse_offered(factor, run)
    except InputError:
        return False
    return isinstance(parsed, Group) or bool(parsed.powers)
