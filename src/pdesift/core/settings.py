"""Check the values of a stage's settings."""

import math
from numbers import Integral, Real

from pdesift.core.errors import InputError


def check_numbers(*, above: float = 0.0, or_equal: bool = False, **settings: object) -> None:
    """Refuse any setting that is neither None nor a finite number above the bound."""
    for name, value in settings.items():
        if value is None:
            continue
        finite = isinstance(value, Real) and math.isfinite(value)
        if not finite or float(value) < above or (value == above and not or_equal):  # type: ignore[arg-type]
            bound = f"from {above:g}" if or_equal else f"above {above:g}"
            raise InputError(f"The setting `{name}` must be a number {bound}, not {value!r}.")


def check_counts(*, least: int = 1, **settings: object) -> None:
    """Refuse any setting that is neither None nor a whole number from `least`."""
    for name, value in settings.items():
        if value is not None and not (isinstance(value, Integral) and int(value) >= least):
            raise InputError(
                f"The setting `{name}` must be a whole number from {least}, not {value!r}."
            )


def check_flags(**settings: object) -> None:
    """Refuse any setting that is not true or false."""
    for name, value in settings.items():
        if not isinstance(value, bool):
            raise InputError(f"The setting `{name}` must be true or false, not {value!r}.")
