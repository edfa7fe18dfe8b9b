"""What a case gives, and the helpers that all families build their cases with."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal

import numpy as np
import xarray as xr

from pdesift.core.parsing import Parser
from pdesift.core.terms import Sum

# The names that cases give to their fields and axes.
FIELDS, DIMS = ("u", "v", "w", "h", "p"), ("t", "x", "y", "z")

Terms = Mapping[str, float]
# By left-hand side: each term's coefficient, or an expression that is compared as a function.
Truth = Mapping[str, Terms | str]
Noise = Literal["none", "white", "correlated", "signal-dependent", "other"]


@dataclass(frozen=True)
class Problem:
    """`discover(data, **options)` should give `truth`, which is None if no short equation holds."""

    data: Any
    truth: Truth | None
    options: Mapping[str, Any] = field(default_factory=dict)
    noise: Noise = "none"
    # A coefficient within this share of the truth is right, whatever its standard error.
    tolerance: float = 0.02


# The seed draws both the field's start and its flaw.
Case = Callable[[int], Problem]


def parse_sum(text: str) -> Sum:
    """A name that is no field or axis, such as `nu`, becomes a factor of its own."""
    return Parser(text, FIELDS, DIMS, "equation").whole()


def generator(
    seed: int, stream: Literal["start", "flaw", "noise"] = "start"
) -> np.random.Generator:
    """The streams are independent, so a clean case and its noisy twins share their start."""
    return np.random.default_rng([seed, ("start", "flaw", "noise").index(stream), 2027])


def field_of(values: np.ndarray, t: np.ndarray, x: np.ndarray) -> xr.DataArray:
    return xr.DataArray(values, {"t": t.ravel(), "x": x}, ("t", "x"), name="u")


def with_noise(cases: Mapping[str, Case], *levels: float) -> dict[str, Case]:
    """The cases, each with twins such as `name+2%` that have this much white noise."""
    twins = {
        f"{name}+{100 * level:g}%": partial(_noisy, case, level)
        for name, case in cases.items()
        for level in levels
    }
    return {**cases, **twins}


def _noisy(case: Case, level: float, seed: int) -> Problem:
    clean, rng = case(seed), generator(seed, "noise")

    def add(values: xr.DataArray) -> xr.DataArray:
        return values + level * float(values.std()) * rng.standard_normal(values.shape)

    data = clean.data.map(add) if isinstance(clean.data, xr.Dataset) else add(clean.data)
    return replace(clean, data=data, noise="white")
