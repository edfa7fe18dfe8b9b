"""Further terms without a fitted number: coordinates, higher powers, two fluxes, log and abs."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np
import xarray as xr

from pdesift.core.geometry import SYMMETRIES, Geometry
from pdesift.core.runs import dims
from pdesift.core.search import Search
from pdesift.core.terms import Factor, Function, Group, Term, Variable, write_sum
from pdesift.numerics.arrays import sample
from pdesift.sift.fluxes import Candidate, Combination, Flux, as_combination, as_flux
from pdesift.sift.thresholds import SMALL, WIDER_TERM

HIGHER_POWERS = (4, 5, 6)
HIGHER_ORDERS = (5, 6)
FILM_POWERS = (1, 2, 3)
# Each is the power of a coordinate, with the orders of the derivatives along it that it multiplies.
IN_SPACE = {1: (0, 1, 2), 2: (0, 2), -1: (0, 1), -2: (0,)}


def wider_terms(runs: list[xr.Dataset], name: str, search: Search, misses: bool) -> list[Candidate]:
    """For the equation of this field. Limits other than the default ones are the user's."""
    axes, wider = dims(runs[0]), list[Candidate]()
    terms = [
        *_with_coordinates(runs, name),
        *(_nonlinear(runs, name, search.degree) if search.degree >= Search.degree else ()),
    ]
    # Beside an equation that fits, a higher derivative is the error of finite differences.
    if misses and len(axes) == 2 and search.order == Search.order:
        terms += [Term.of(Variable(name, axes[1:] * order)) for order in HIGHER_ORDERS]
    for term in terms:
        flux = term if isinstance(term, Flux) else as_flux(term, axes)
        wider.append(replace(flux, surcharge=WIDER_TERM))
    if len(axes) == 2 and not _reaches_zero(runs, axes[1]):
        for kind in SYMMETRIES:
            terms_of = Geometry(axes[1:], kind, axes[1:]).laplacian({Term.of(Variable(name)): 1})
            group = Group.of(write_sum(terms_of).replace("+", " + "), terms_of)
            parts = as_combination(group, (), axes).parts
            wider.append(
                Combination(group, tuple((replace(f, surcharge=WIDER_TERM), w) for f, w in parts))
            )
    return wider


def _with_coordinates(runs: list[xr.Dataset], name: str) -> Iterator[Term | Flux]:
    time, *space = dims(runs[0])
    field = Variable(name)
    for dim in space:
        for power, orders in IN_SPACE.items():
            if power > 0 or not _reaches_zero(runs, dim):
                for order in orders:
                    yield _product((Variable(dim), power), (Variable(name, (dim,) * order), 1))
        yield Flux(Term.of(Variable(dim), field), (dim,), (dim,))
        # A flow that shears or turns.
        yield from (
            Term.of(Variable(other), Variable(name, (dim,))) for other in space if other != dim
        )
    if not _reaches_zero(runs, time):
        yield _product((Variable(time), -1), (field, 1))


def _nonlinear(runs: list[xr.Dataset], name: str, degree: int) -> Iterator[Term | Flux]:
    field, space = Variable(name), dims(runs[0])[1:]
    modulus, logarithm = (Function.of(f, {Term.of(field): 1}) for f in ("abs", "log"))
    if np.iscomplexobj(runs[0].variables[name]):
        yield from (_product((modulus, power), (field, 1)) for power in (1, 4))
        return
    outers = [(), space, space * 2] if len(space) == 1 else [()]
    for power, outer in product(HIGHER_POWERS if degree == Search.degree else (), outers):
        yield Flux(_product((field, power)), outer)
    if len(space) == 1:
        # The stress of a nonlinear string, and the fluxes of a growing surface and a thin film.
        yield Flux(_product((Variable(name, space), 2)), space * 2)
        yield Flux(_product((Variable(name, space), 3)), space)
        for power in FILM_POWERS:
            yield Flux(_product((field, power), (Variable(name, space * 3), 1)), space)
    values = [run.variables[name].values for run in runs]
    low, high = np.nanquantile(np.hstack([*map(sample, values)]), [0.02, 0.98])
    if min(map(np.nanmin, values)) > 0:
        yield Term.of(logarithm, field)
    # If only the noise changes sign, abs(u)*u would be a rival of u**2.
    elif min(-low, high) > SMALL * (high - low):
        yield Term.of(modulus, field)


def _product(*powers: tuple[Factor, int]) -> Term:
    return Term.from_powers(powers)


def _reaches_zero(runs: list[xr.Dataset], dim: str) -> bool:
    return any(run.variables[dim].values[0] * run.variables[dim].values[-1] <= 0 for run in runs)
