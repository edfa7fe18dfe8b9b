"""Terms of an equation, such as `u**2*u_x` or `sin(u)`, as hashable objects."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

FUNCTIONS: dict[str, Callable[[Any], Any]] = {
    "abs": np.abs,
    "conj": np.conj,
    "cos": np.cos,
    "cosh": np.cosh,
    "exp": np.exp,
    "log": np.log,
    "sin": np.sin,
    "sinh": np.sinh,
    "sqrt": np.sqrt,
    "tan": np.tan,
    "tanh": np.tanh,
}


@dataclass(frozen=True)
class Variable:
    """A field, a coordinate, or a derivative of a field: `u_xy` is ("u", ("x", "y"))."""

    name: str
    derivative: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "derivative", tuple(sorted(self.derivative)))

    def __str__(self) -> str:
        if not self.derivative:
            return self.name
        joint = "" if all(len(dim) == 1 for dim in self.derivative) else "_"
        return f"{self.name}_{joint.join(self.derivative)}"


@dataclass(frozen=True)
class Function:
    """One of `FUNCTIONS`, applied to a multiple of a term: `sin(2*u)`."""

    name: str
    argument: "Term"
    scale: float = 1.0

    def __str__(self) -> str:
        prefix = {1.0: "", -1.0: "-"}.get(self.scale, f"{self.scale:.16g}*")
        return f"{self.name}({prefix}{self.argument})"


Factor = Variable | Function


def _writing_order(factor: Factor) -> tuple[int, str]:
    return (-1 if isinstance(factor, Function) else len(factor.derivative), str(factor))


@dataclass(frozen=True)
class Term:
    """A product of whole powers of factors. The empty product is the constant term, `1`.

    Build one with `Term.of` or `parse_term`, which put the factors in one order, so that equal
    products compare equal.
    """

    powers: tuple[tuple[Factor, int], ...] = ()

    @staticmethod
    def of(*factors: Factor) -> "Term":
        """The product of the factors; repeat a factor to raise it to a power."""
        return Term.from_powers((factor, 1) for factor in factors)

    @staticmethod
    def from_powers(powers: Iterable[tuple[Factor, int]]) -> "Term":
        total: Counter[Factor] = Counter()
        for factor, power in powers:
            total[factor] += power
        ordered = sorted(total, key=_writing_order)
        return Term(tuple((factor, total[factor]) for factor in ordered if total[factor]))

    def __mul__(self, other: "Term") -> "Term":
        return Term.from_powers(self.powers + other.powers)

    def __str__(self) -> str:
        parts = (str(factor) + (f"**{p}" if p != 1 else "") for factor, p in self.powers)
        return "*".join(parts) or "1"

    def __repr__(self) -> str:
        return f"Term({self})"

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash(self.powers)

    @cached_property
    def variables(self) -> frozenset[Variable]:
        """Every variable that the term needs, those inside functions too."""
        return frozenset().union(
            *({f} if isinstance(f, Variable) else f.argument.variables for f, _ in self.powers)
        )

    def evaluate(self, values: Callable[[Variable], Any]) -> Any:
        """The term's value, given each variable's. The constant term gives the scalar 1.0."""
        product: Any = None
        for factor, power in self.powers:
            if isinstance(factor, Variable):
                base = values(factor)
            else:
                base = FUNCTIONS[factor.name](factor.scale * factor.argument.evaluate(values))
            base = base if power > 0 else 1 / base
            # Repeated products are many times faster than NumPy's general power.
            for _ in range(abs(power)):
                product = base if product is None else product * base
        return 1.0 if product is None else product
