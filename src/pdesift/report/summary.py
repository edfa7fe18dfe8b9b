"""A result in words and small tables: for the terminal, and the wording of the report."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import xarray as xr

from pdesift.core.dates import span_text
from pdesift.core.result import Equation, Parameter, Result
from pdesift.core.runs import SAMPLE, dims, is_scattered, names, scalars
from pdesift.core.terms import Group, Term
from pdesift.report.notation import TEXT
from pdesift.report.printable import printable
from pdesift.report.short_form import entries

WIDTH = 100
MOST_RUNS = 4
# Correlations between parameters are shown from this size.
STRONG = 0.8
VERDICTS = {
    "found": "Found: it explains the data as well as the noise allows, and has no rival.",
    "ambiguous": "Ambiguous: it fits to within the noise, but the data cannot single it out.",
    "approximate": "Approximate: it explains much of the data, but is not the whole law.",
    "no_equation": "No equation fits the data as well as its noise allows.",
}
ESTIMATORS = {"weak_form": "weak form", "joint_fit": "joint fit"}
ATTEMPT = "Best attempt, which the data does not support"


class Row(NamedTuple):
    term: Term | Group
    coefficient: str
    stderr: str
    units: str
    remark: str


def rows(equation: Equation) -> list[Row]:
    """A varying coefficient shows its median error, and its range where it is determined."""
    table = []
    for entry in entries(equation):
        text = TEXT.coefficient(entry, equation.grid)
        if np.ndim(entry.coefficient):
            text += f": {_range(entry.determined)}"
        errors = np.abs(np.atleast_1d(np.nan if entry.stderr is None else entry.stderr))
        errors = errors[np.isfinite(errors)]
        stderr = _error(np.median(errors)) if errors.size else ""
        remark = "minor: a flaw of the data could have made it" if entry.minor else ""
        table.append(Row(entry.term, text, stderr, printable(entry.units), remark))
    return table


def parameter_rows(result: Result) -> list[tuple[str, ...]]:
    """Name, value, standard error, units and a remark."""
    table = []
    for name, parameter in result.parameters.items():
        tied = [f"{r:+.3f} with {n}" for n, r in parameter.correlations.items() if abs(r) > STRONG]
        remarks = ["not determined"] * (not parameter.determined)
        remarks += [f"correlation {', '.join(tied)}"] * bool(tied)
        stderr = "unbounded" if parameter.stderr is None else _error(parameter.stderr)
        cells = (
            name,
            TEXT.number(parameter.value),
            stderr,
            parameter.units or "",
            "; ".join(remarks),
        )
        table.append(tuple(map(printable, cells)))
    return table


def part_rows(
    whole: Mapping[str, Parameter], by_part: Mapping[str, Mapping[str, Parameter]]
) -> list[list[str]]:
    """A heading, the reported values, and a row for each part of the data."""

    def cell(fit: Parameter) -> str:
        error = "" if fit.stderr is None else f" ± {_error(fit.stderr)}"
        return TEXT.number(fit.value, 4) + error if fit.determined else "not determined"

    fits = {"as reported": whole, **by_part}
    table = [["Part", *whole], *([part, *map(cell, fit.values())] for part, fit in fits.items())]
    return [list(map(printable, row)) for row in table]


def _error(size: float) -> str:
    """Two digits, written out as far as a coefficient would be: 200, and not 2e2."""
    return TEXT.number(float(f"{size:.2g}"))


def method_name(result: Result) -> str:
    return ", ".join(filter(None, [result.method, ESTIMATORS.get(result.estimator or "")]))


def _range(values: np.ndarray) -> str:
    values = values[np.isfinite(values)]
    if not values.size:
        return "undetermined"
    label, sizes = ("modulus ", abs(values)) if np.iscomplexobj(values) else ("", values)
    low, high, mean = (TEXT.number(v, 4) for v in (sizes.min(), sizes.max(), values.mean()))
    return f"mean {mean}" + (", constant" if low == high else f", {label}from {low} to {high}")


def percent(share: float) -> str:
    """Three digits, or as many as tell a share just under 100% from all of it."""
    digits = 3
    while digits < 6 and 0.99 < share < 1 and 1 - share < 10.0 ** (1 - digits):
        digits += 1
    return f"{100 * share:.{digits}g}%" if share < 10 else f"{100 * share:.0f}%"


def explained(equation: Equation) -> str:
    if equation.explained is None or not np.isfinite(equation.explained):
        return ""
    return f"explains {percent(equation.explained)} of {TEXT.factor(equation.lhs)}"


def data_lines(runs: Sequence[xr.Dataset]) -> list[str]:
    """What was read: one line per run."""
    lines = []
    for run in runs[:MOST_RUNS]:
        axes = (
            f"{dim}: {len(np.unique(run[dim]))} points from "
            + span_text(run[dim].values.min(), run[dim].values.max(), run[dim], 6)
            for dim in dims(run)
        )
        fields = ", ".join(names(run, "field", "input", "rate"))
        count = f" at {run.sizes[SAMPLE]} scattered samples" if is_scattered(run) else ""
        own = "".join(f"; {name} = {value:.6g}" for name, value in scalars(run).items())
        lines.append(f"{fields}{count} on {'; '.join(axes)}{own}")
    if len(runs) > MOST_RUNS:
        lines.append(f"and {len(runs) - MOST_RUNS} more runs")
    return lines


def quality_lines(result: Result) -> list[str]:
    """The noise level and the share of cells repaired: one line per field."""
    lines = []
    for name in dict.fromkeys([*result.noise_level, *result.repaired_share]):
        parts = []
        if (noise := result.noise_level.get(name)) is not None:
            size = "under 0.001%" if noise < 1e-5 else percent(noise)
            parts.append(f"noise {size} of its standard deviation")
        if (share := result.repaired_share.get(name)) is not None:
            parts.append(f"{percent(share)} of cells repaired")
        lines.append(f"{name}: {', '.join(parts)}")
    return lines


def summary(result: Result, runs: Sequence[xr.Dataset], check: str = "") -> str:
    """The text that the command line prints. `check` is the verdict on the prediction."""
    blocks = [_section("Data", [*data_lines(runs), *quality_lines(result)])]
    if result.status != "found":
        blocks.append([VERDICTS[result.status]])
    blocks += [_equation(equation, method_name(result)) for equation in result.equations]
    if result.parameters:
        blocks.append(["Parameters", *_table("name", "value", parameter_rows(result))])
    blocks += [_section("Check", [check] if check else []), _section("Notes", result.notes, "- ")]
    return _joined(blocks)


def check_summary(
    result: Result, runs: Sequence[xr.Dataset], check: str, notes: Iterable[str]
) -> str:
    """The text for a check on other data. `notes` are on how that was read."""
    title = ATTEMPT if result.status == "no_equation" else "Equation"
    equations = [title, *(f"  {TEXT.equation(equation)}" for equation in result.equations)]
    sections = [_section("Check", [check]), _section("Notes", list(notes), "- ")]
    return _joined([_section("Data", data_lines(runs)), equations, *sections])


def _joined(blocks: Iterable[list[str]]) -> str:
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _section(title: str, sentences: Sequence[str], bullet: str = "") -> list[str]:
    wrapper = textwrap.TextWrapper(
        WIDTH, f"  {bullet}", "    ", break_on_hyphens=False, break_long_words=False
    )
    return [title, *(wrapper.fill(printable(s)) for s in sentences)] if sentences else []


def _equation(equation: Equation, method: str) -> list[str]:
    details = "; ".join(filter(None, [method, explained(equation)]))
    lines = [f"{'Equation' if equation.fits else ATTEMPT} ({details})"]
    lines.append(f"  {TEXT.equation(equation)}")
    if equation.coefficients:
        table = [(TEXT.term(row.term), *row[1:]) for row in rows(equation)]
        lines += ["", *_table("term", "coefficient", table)]
    if equation.alternatives:
        lines += ["", "  Near ties, which fit about as well:"]
        for other in equation.alternatives:
            share = explained(other)
            lines.append(f"    {TEXT.equation(other)}" + (f"   ({share})" if share else ""))
    return lines


def filled(table: Sequence[Sequence[str]]) -> list[tuple[str, ...]]:
    """Without the columns that hold only their heading."""
    columns = [column for column in zip(*table, strict=True) if any(column[1:])]
    return list(zip(*columns, strict=True))


def _table(first: str, second: str, body: Sequence[Sequence[str]]) -> list[str]:
    columns = zip(*filled([(first, second, "standard error", "units", ""), *body]), strict=True)
    padded = [[cell.ljust(max(map(len, column))) for cell in column] for column in columns]
    return [f"  {'   '.join(line)}".rstrip() for line in zip(*padded, strict=True)]
