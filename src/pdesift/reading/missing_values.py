"""The tests by which a user marks values as missing: `0`, `<0` or `flag>1`."""

import operator
import re
from typing import NamedTuple

import numpy as np

from pdesift.core.errors import InputError
from pdesift.reading.options import ReadOptions

_TEST = re.compile(
    r"\s*(?:(.*?)\s*(<=|>=|==|!=|<|>|=))?\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*"
)
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class MissingTest(NamedTuple):
    """Without a `variable`, each field is tested by its own values."""

    variable: str
    relation: str
    value: float

    def holds(self, values: np.ndarray) -> np.ndarray:
        # The value may have been stored as float32.
        equal = (values == self.value) | (values == np.float32(self.value).item())
        if self.relation in _ORDERS:
            return np.where(
                equal, "=" in self.relation, _ORDERS[self.relation](values.real, self.value)
            )
        return ~equal if self.relation == "!=" else equal


def missing_tests(options: ReadOptions) -> list[MissingTest]:
    if (stated := options.get("missing")) is None:
        return []
    tests = []
    for entry in np.ravel(np.array(stated, object)):
        if not (match := _TEST.fullmatch(str(entry))):
            raise InputError(
                f"Cannot read {str(entry)!r} in `missing`: give a number, or a test such as <0 or "
                "flag>1."
            )
        tests.append(MissingTest(match[1] or "", match[2] or "=", float(match[3])))
    return tests


def tested_names(options: ReadOptions) -> list[str]:
    return [test.variable for test in missing_tests(options) if test.variable]
