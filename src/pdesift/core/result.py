"""Equations and the result of a discovery, with their JSON form."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any, Literal, TypeVar, get_args

import numpy as np

from pdesift.core.errors import InputError
from pdesift.core.parsing import parse_term
from pdesift.core.terms import Group, Term, Variable

# Format 1 had only the statuses `found` and `no_equation`, and no `minor_terms` or `parameters`.
FORMAT_VERSION = 2
Status = Literal["found", "ambiguous", "approximate", "no_equation"]
# From the strongest to the weakest.
STATUSES: tuple[Status, ...] = get_args(Status)

# An array holds a varying coefficient's values at the equation's `coordinate`.
Coefficient = float | complex | np.ndarray
Value = TypeVar("Value")


class ByTerm(dict[Term, Value]):
    """A dict by term that also takes a term's text, with its factors in any order: `"u_x*u"`."""

    def __getitem__(self, term: Term | str) -> Value:
        return super().__getitem__(self._key(term))

    def __contains__(self, term: object) -> bool:
        return super().__contains__(self._key(term))

    def get(self, term: Term | str, default: Any = None) -> Any:  # type: ignore[override]
        return super().get(self._key(term), default)

    def _key(self, term: Any) -> Any:
        if not isinstance(term, str):
            return term
        variables = {variable for key in self for variable in key.variables}
        # With `u` among the fields, it cannot stand for another one.
        fields = sorted({"u", *(variable.name for variable in variables)})
        dims = ["t", *sorted({dim for variable in variables for dim in variable.derivative})]
        try:
            return parse_term(term, fields, dims)
        except InputError:
            return term


@dataclass
class Grouped:
    """Terms that were fitted as one. Their shares of it are in the equation's `coefficients`."""

    group: Group
    coefficient: Coefficient
    stderr: Coefficient | None = None
    units: str | None = None

    def to_dict(self) -> dict[str, Any]:
        return {
            "term": self.group.text,
            "coefficient": _encode(self.coefficient),
            "stderr": _encode(self.stderr),
            **({"units": self.units} if self.units else {}),
            "parts": {str(term): weight for term, weight in self.group.parts},
        }

    @staticmethod
    def from_dict(record: dict[str, Any], parse: Callable[[str], Term]) -> "Grouped":
        group = Group.of(record["term"], {parse(t): w for t, w in record["parts"].items()})
        stderr = None if record["stderr"] is None else _decode(record["stderr"])
        return Grouped(group, _decode(record["coefficient"]), stderr, record.get("units"))


@dataclass
class Equation:
    """`lhs` = the sum of coefficient times term, with terms multiplied out."""

    lhs: Variable
    coefficients: ByTerm[Coefficient] = field(default_factory=ByTerm)
    stderr: ByTerm[Coefficient] = field(default_factory=ByTerm)
    units: ByTerm[str] = field(default_factory=ByTerm)
    # An axis or a field, with its points. Or two axes, with their points by name.
    varies_along: str | tuple[str, ...] | None = None
    coordinate: np.ndarray | dict[str, np.ndarray] | None = None
    status: Status = "found"
    # The share of the left-hand side's variance that the terms account for.
    explained: float | None = None
    # Other equations that fit about as well.
    alternatives: list["Equation"] = field(default_factory=list)
    # The relative residual of the best equation of each number of terms.
    residual_by_size: dict[int, float] = field(default_factory=dict)
    # Those of `coefficients` that are so small that a flaw of the data could have made them.
    minor: frozenset[Term] = frozenset()
    groups: list[Grouped] = field(default_factory=list)

    @property
    def grid(self) -> dict[str, np.ndarray]:
        """The points at which the coefficients are given, in the order of their axes."""
        if isinstance(self.coordinate, np.ndarray):
            return {str(self.varies_along): self.coordinate}
        return dict(self.coordinate or {})

    @property
    def ungrouped(self) -> ByTerm[Coefficient]:
        """The coefficients less the groups' shares. With `groups`, this is the shorter form."""
        rest = dict(self.coefficients)
        for entry in self.groups:
            for term, weight in entry.group.parts:
                rest[term] = rest.get(term, 0) - weight * entry.coefficient
        grouped = {term for entry in self.groups for term, _ in entry.group.parts}
        return ByTerm(
            (term, value)
            for term, value in rest.items()
            if term not in grouped
            or np.any(np.abs(value) > 1e-9 * np.abs(self.coefficients.get(term, 0)))
        )

    @property
    def fits(self) -> bool:
        """False marks a best attempt that the data does not support."""
        return self.status != "no_equation"

    @property
    def major(self) -> ByTerm[Coefficient]:
        return ByTerm({t: c for t, c in self.coefficients.items() if t not in self.minor})

    def to_dict(self) -> dict[str, Any]:
        entries = {
            t: {"term": str(t), "coefficient": _encode(c), "stderr": _encode(self.stderr.get(t))}
            | ({"units": self.units[t]} if t in self.units else {})
            for t, c in self.coefficients.items()
        }
        grid = {name: _encode(points) for name, points in self.grid.items()}
        along, points = next(iter(grid.items())) if len(grid) == 1 else (list(grid), grid)
        return {
            "lhs": str(self.lhs),
            "terms": [entry for term, entry in entries.items() if term not in self.minor],
            "minor_terms": [entry for term, entry in entries.items() if term in self.minor],
            **({"groups": [entry.to_dict() for entry in self.groups]} if self.groups else {}),
            **({"varies_along": along, "coordinate": points} if grid else {}),
            "status": self.status,
            "fits": self.fits,
            "explained": _encode(self.explained),
            "alternatives": [other.to_dict() for other in self.alternatives],
            "residual_by_size": {str(k): _encode(v) for k, v in self.residual_by_size.items()},
        }

    @staticmethod
    def from_dict(record: dict[str, Any], parse: Callable[[str], Term]) -> "Equation":
        terms, minor = (
            {parse(entry["term"]): entry for entry in record.get(key, [])}
            for key in ("terms", "minor_terms")
        )
        terms |= minor
        (lhs,) = parse(record["lhs"]).variables
        along, points = record.get("varies_along"), record.get("coordinate")
        if isinstance(along, list):
            along, points = tuple(along), {name: np.array(points[name]) for name in along}  # type: ignore[index]
        return Equation(
            lhs,
            ByTerm({term: _decode(entry["coefficient"]) for term, entry in terms.items()}),
            ByTerm({t: _decode(e["stderr"]) for t, e in terms.items() if e["stderr"] is not None}),
            ByTerm({term: entry["units"] for term, entry in terms.items() if "units" in entry}),
            along,
            _decode(points) if isinstance(points, list) else points,
            record.get("status", "found" if record["fits"] else "no_equation"),
            record["explained"],
            [Equation.from_dict(other, parse) for other in record["alternatives"]],
            {int(size): value for size, value in record["residual_by_size"].items()},
            frozenset(minor),
            [Grouped.from_dict(entry, parse) for entry in record.get("groups", [])],
        )


@dataclass
class Parameter:
    """A named number in an equation that was given to `fit`."""

    value: float
    # None if the data sets no limit to it.
    stderr: float | None
    # False if the data fixes it only in combination with others, or not at all.
    determined: bool = True
    units: str | None = None
    # With each other parameter, by name.
    correlations: dict[str, float] = field(default_factory=dict)


@dataclass
class Result:
    """The equations that a method found, and what it has to say about them."""

    equations: list[Equation]
    # The names that terms are made of; time is the first of `dims`.
    fields: list[str]
    dims: list[str]
    method: str = ""
    # Sentences for the user: what was assumed, and what to try next.
    notes: list[str] = field(default_factory=list)
    # Per field: the noise as a share of its standard deviation, and the share of cells repaired.
    noise_level: dict[str, float] = field(default_factory=dict)
    repaired_share: dict[str, float] = field(default_factory=dict)
    # JSON-ready details of the solvers: `converged`, `iterations`, `history`.
    diagnostics: dict[str, Any] = field(default_factory=dict)

    # From sift: "weak_form" or "joint_fit".
    estimator: str | None = None
    parameters: dict[str, Parameter] = field(default_factory=dict)
    # The names of the numbers that differ between the runs, which terms may hold too.
    scalars: list[str] = field(default_factory=list)

    @property
    def status(self) -> Status:
        """That of the weakest equation."""
        return max((e.status for e in self.equations), key=STATUSES.index, default="found")

    def doubt(self, reason: str, *equations: Equation) -> None:
        """Make these equations, or else all, no better than `approximate`, and say why."""
        for equation in equations or self.equations:
            if equation.status in ("found", "ambiguous"):
                equation.status = "approximate"
                self.notes.append(f"The equation for {equation.lhs} is approximate: {reason}.")

    def to_dict(self) -> dict[str, Any]:
        parameters = {name: asdict(parameter) for name, parameter in self.parameters.items()}
        return {
            "status": self.status,
            "method": self.method,
            "equations": [equation.to_dict() for equation in self.equations],
            **({"parameters": parameters} if parameters else {}),
            "estimator": self.estimator,
            "notes": self.notes,
            "noise_level": self.noise_level,
            "repaired_share": self.repaired_share,
            "fields": self.fields,
            "dims": self.dims,
            **({"scalars": self.scalars} if self.scalars else {}),
            "diagnostics": self.diagnostics,
            "format_version": FORMAT_VERSION,
        }

    @staticmethod
    def from_dict(record: dict[str, Any]) -> "Result":
        fields, dims = record["fields"], record["dims"]
        parse = partial(parse_term, fields=fields, dims=dims, scalars=record.get("scalars", ()))
        equations = [Equation.from_dict(entry, parse) for entry in record["equations"]]
        plain = ("method", "notes", "noise_level", "repaired_share", "diagnostics")
        result = Result(equations, fields, dims, **{key: record[key] for key in plain})
        result.estimator, result.scalars = record.get("estimator"), record.get("scalars", [])
        result.parameters = {n: Parameter(**p) for n, p in record.get("parameters", {}).items()}
        return result


def _encode(value: Any) -> Any:
    """JSON has no complex numbers, arrays or NaN."""
    if np.ndim(value):
        return [_encode(item) for item in value]
    if value is None or not np.isfinite(value):
        return None
    if np.iscomplexobj(value):
        return {"real": float(value.real), "imag": float(value.imag)}
    return float(value)


def _decode(value: Any) -> Any:
    if isinstance(value, list):
        return np.array([_decode(item) for item in value])
    if isinstance(value, dict):
        return complex(value["real"], value["imag"])
    return np.nan if value is None else value
