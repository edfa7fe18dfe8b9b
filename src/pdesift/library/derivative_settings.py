"""Turn the settings of a kind of axis into a differentiator, filling in what was left open."""


import xarray as xr

from pdesift.core.errors import InputError
from pdesift.core.runs import dims
from pdesift.core.settings import check_counts, check_numbers
from pdesift.library.derivatives import SCHEMES, Differentiator

POLYNOMIAL_DEGREE = {"time": 6, "space": 8}
DEFAULT_WIDTH = {"finite_difference": 0, "gaussian": 2, "tikhonov": 2, "spectral": 0}


def differentiator(
    run: xr.Dataset, dim: str, scheme: str, degree: int | None, width: float | None
) -> Differentiator:
    kind = "time" if dim == dims(run)[0] else "space"
    if scheme not in SCHEMES:
        raise InputError(f"Unknown `{kind}` derivative {scheme!r}: choose {', '.join(SCHEMES)}.")
    check_counts(least=1, **{f"{kind}_degree": degree})
    coordinate = run[dim].values
    if scheme == "polynomial":
        check_counts(least=1, **{f"{kind}_width": width})
        wanted = degree or POLYNOMIAL_DEGREE[kind]
        if width is None:
            width = {"time": 5, "space": 20}[kind]
            width = max(1, min(width, len(coordinate) // 4))
        elif degree and degree > 2 * width:
            raise InputError(
                f"A polynomial of degree {degree} needs a `{kind}_width` from {(degree + 1) // 2}."
            )
        degree = min(wanted, 2 * int(width))
    else:
        check_numbers(above=0, or_equal=True, **{f"{kind}_width": width})
        degree, width = degree or 2, DEFAULT_WIDTH[scheme] if width is None else width
    chosen = Differentiator(dim, coordinate, scheme, degree, width)
    if len(coordinate) < max(3, 2 * chosen.margin + 1):
        raise InputError(
            f"The {len(coordinate)} points along {dim} are too few for {scheme} derivatives: give "
            f"at least {max(3, 2 * chosen.margin + 1)}, or lower `{kind}_width`."
        )
    return chosen
