"""Equations and the result of a discovery, with their JSON form."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal, TypeVar, get_args

import numpy as np

from pdesift.core.errors import InputError
from pdesift.core.parsing import parse_term
from pdesift.core.terms import Term, Variable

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
class Equation:
    """`lhs` = the sum of coefficient times term, with terms multiplied out."""

    lhs: Variable
    coefficients: ByTerm[Coefficient] = field(default_factory=ByTerm)
    stderr: ByTerm[Coefficient] = field(default_factory=ByTerm)
    units: ByTerm[str] = field(default_factory=ByTerm)
    varies_along: str | None = None
    coordinate: np.ndarray | None = None
    status: Status = "found"
    # The share of the left-hand side's variance that the terms account for.
    explained: float | None = None
    # Other equations that fit about as well.
    alternatives: list["Equation"] = field(default_factory=list)
    # The relative residual of the best equation of each number of terms.
    residual_by_size: dict[int, float] = field(default_factory=dict)
    # Those of `coefficients` that are so small that a flaw of the data could have made them.
    minor: frozenset[Term] = frozenset()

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
        varying = {"varies_along": self.varies_along, "coordinate": _encode(self.coordinate)}
        return {
            "lhs": str(self.lhs),
            "terms": [entry for term, entry in entries.items() if term not in self.minor],
            "minor_terms": [entry for term, entry in entries.items() if term in self.minor],
            **(varying if self.varies_along else {}),
            "status": self.status,
            "fits": self.fits,
            "explained": _encode(self.explained),
            "alternatives": [other.to_dict() for other in self.alternatives],
            "residual_by_size": {str(k): _encode(v) for k, v in self.residual_by_size.items()},
        }

    @staticmethod
    def from_dict(record: dict[str, Any], fields: list[str], dims: list[str]) -> "Equation":
        terms, minor = (
            {parse_term(entry["term"], fields, dims): entry for entry in record.get(key, [])}
            for key in ("terms", "minor_terms")
        )
        terms |= minor
        (lhs,) = parse_term(record["lhs"], fields, dims).variables
        return Equation(
            lhs,
            ByTerm({term: _decode(entry["coefficient"]) for term, entry in terms.items()}),
            ByTerm({t: _decode(e["stderr"]) for t, e in terms.items() if e["stderr"] is not None}),
            ByTerm({term: entry["units"] for term, entry in terms.items() if "units" in entry}),
            record.get("varies_along"),
            _decode(record["coordinate"]) if "coordinate" in record else None,
            record.get("status", "found" if record["fits"] else "no_equation"),
            record["explained"],
            [Equation.from_dict(other, fields, dims) for other in record["alternatives"]],
            {int(size): value for size, value in record["residual_by_size"].items()},
            frozenset(minor),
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
            "diagnostics": self.diagnostics,
            "format_version": FORMAT_VERSION,
        }

    @staticmethod
    def from_dict(record: dict[str, Any]) -> "Result":
        fields, dims = record["fields"], record["dims"]
        equations = [Equation.from_dict(entry, fields, dims) for entry in record["equations"]]
        plain = ("method", "notes", "noise_level", "repaired_share", "diagnostics")
        result = Result(equations, fields, dims, **{key: record[key] for key in plain})
        result.estimator = record.get("estimator")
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
