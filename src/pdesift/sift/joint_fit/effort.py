"""A limit on the work of a search. It counts operations and not seconds, so results repeat."""

from dataclasses import dataclass
from math import inf

from pdesift.core.errors import InputError


@dataclass
class Effort:
    """In the units of `Mesh.work`, of which a core does about five billion a second."""

    limit: float = inf
    spent: float = 0.0

    def spend(self, work: float) -> None:
        self.spent += work
        if self.spent > self.limit:
            raise InputError("The joint fit gave up after a brief search.")
