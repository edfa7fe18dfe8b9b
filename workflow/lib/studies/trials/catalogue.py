"""Every case, under the name `family/case`."""

import re

from workflow.lib.studies.trials.cases import (
    control,
    dark,
    flaw,
    form,
    outside,
    sharp,
    small,
    solver,
    sparse,
    system,
    weak,
)
from workflow.lib.studies.trials.problem import Case

FAMILIES = (control, flaw, dark, outside, weak, solver, small, system, sharp, form, sparse)
CASES: dict[str, Case] = {
    f"{module.__name__.rpartition('.')[2]}/{name}": case
    for module in FAMILIES
    for name, case in module.CASES.items()
}


def family_of(name: str) -> str:
    return name.partition("/")[0]


def names_by_family(pattern: str) -> dict[str, list[str]]:
    """The names in which a regular expression is found."""
    families: dict[str, list[str]] = {}
    for name in filter(re.compile(pattern).search, CASES):
        families.setdefault(family_of(name), []).append(name)
    return families
