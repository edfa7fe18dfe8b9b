"""Rules of sift that the trials can switch off, to measure what each of them is worth.

They are patched from outside, so the package itself needs no switches.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any
from unittest import mock

from workflow.lib.studies.trials.outcomes import NOTHING


def always(value: Any) -> Callable[..., Any]:
    """A stand-in for a function."""
    return lambda *arguments, **options: value


# For each rule, the functions or constants that make it, and their neutral stand-ins. Name the
# module that uses an attribute: one that imported it keeps the original if its source is patched.
SWITCHES: dict[str, dict[str, Any]] = {
    "consistency": {"pdesift.sift.verdict.weak_form.is_consistent": always(True)},
    "well_posedness": {"pdesift.sift.verdict.weak_form.is_well_posed": always(True)},
}


@contextmanager
def switched_off(rule: str) -> Iterator[None]:
    with ExitStack() as patches:
        for attribute, stand_in in ({} if rule == NOTHING else SWITCHES[rule]).items():
            patches.enter_context(mock.patch(attribute, stand_in))
        yield
