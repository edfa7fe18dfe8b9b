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
    """One of `FUNCTIONS` of a sum of terms: `sin(2*u)`. Without a name, the sum in brackets.

    Any power of a base that is not a whole number is held as `exp(power*log(base))`.
    """

    name: str
    parts: tuple[tuple["Term", complex], ...]

    @staticmethod
    def of(name: str, argument: "Sum") -> "Function":
        return Function(name, tuple(sorted(argument.items(), key=lambda part: str(part[0]))))

    @property
    def argument(self) -> "Sum":
        return dict(self.parts)

    def as_power(self) -> "tuple[Sum, float] | None":
        """The base and the exponent, if this is a power whose exponent is a fraction."""
        match self.name, self.parts:
            case "exp", ((Term(((Function("log", base), 1),)), power),):
                if not power.imag and power.real % 1:
                    return dict(base), power.real
        return None

    def __str__(self) -> str:
        if power := self.as_power():
            base = write_sum(power[0])
            return f"{base if base.isidentifier() else f'({base})'}**{_write_number(power[1])}"
        return f"{self.name}({write_sum(self.argument)})"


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
        above = "*".join(_write_power(factor, p) for factor, p in self.powers if p > 0)
        below = (_write_power(factor, -p) for factor, p in self.powers if p < 0)
        return "/".join([above or "1", *below])

    def __repr__(self) -> str:
        return f"Term({self})"

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple:
        """Without the hash, which differs from process to process."""
        return Term, (self.powers,)

    @cached_property
    def _hash(self) -> int:
        return hash(self.powers)

    @cached_property
    def variables(self) -> frozenset[Variable]:
        """Every variable that the term needs, those inside functions too."""
        found: set[Variable] = set()
        for factor, _ in self.powers:
            found |= {factor} if isinstance(factor, Variable) else variables_of(factor.argument)
        return frozenset(found)

    def evaluate(self, values: Callable[[Variable], Any]) -> Any:
        """The term's value, given each variable's. The constant term gives the scalar 1.0."""
        product: Any = None
        for factor, power in self.powers:
            if isinstance(factor, Variable):
                base = values(factor)
            else:
                base = evaluate_sum(factor.argument, values)
                base = FUNCTIONS[factor.name](base) if factor.name else base
            base = base if power > 0 else np.divide(1, base)
            # Repeated products are many times faster than NumPy's general power.
            for _ in range(abs(power)):
                product = base if product is None else product * base
        return 1.0 if product is None else product


# A sum of terms, as each term's coefficient.
Sum = dict[Term, complex]


@dataclass(frozen=True)
class Group:
    """A sum that counts as one term, with one coefficient: `laplacian(u)` or `u*(1 - u)`."""

    text: str
    parts: tuple[tuple[Term, float], ...]

    @staticmethod
    def of(text: str, terms: Sum) -> "Group":
        return Group(text, tuple((term, weight.real) for term, weight in terms.items()))

    def __str__(self) -> str:
        return self.text


def variables_of(terms: Iterable[Term]) -> frozenset[Variable]:
    return frozenset().union(*(term.variables for term in terms))


def evaluate_sum(terms: Sum, values: Callable[[Variable], Any]) -> Any:
    parts = ((c if c.imag else c.real) * term.evaluate(values) for term, c in terms.items())
    return sum(parts, 0.0)


def write_sum(terms: Sum) -> str:
    """In Python's notation, so that parsing it gives the same sum."""
    text = ""
    for term, coefficient in terms.items():
        number, product = _write_number(coefficient), str(term)
        if not any(power > 0 for _, power in term.powers):
            part = number + product.removeprefix("1")
        else:
            part = {"1": "", "-1": "-"}.get(number, f"{number}*") + product
        text += part if not text or part.startswith("-") else f"+{part}"
    return text or "0"


def _write_number(value: complex) -> str:
    return repr(complex(value)) if value.imag else repr(float(value.real)).removesuffix(".0")


def _write_power(factor: Factor, power: int) -> str:
    if power == 1:
        return str(factor)
    nested = isinstance(factor, Function) and factor.as_power()
    return f"({factor})**{power}" if nested else f"{factor}**{power}"
