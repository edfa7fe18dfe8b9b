"""What the supplement's tables and figures share: the published values, and cells of results."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pdesift.core.result import Equation
from pdesift.models.definition import table_equations
from pdesift.report.notation import TEXT
from workflow.lib.labels import method_label
from workflow.lib.score_summaries import ABSENT, error_cell, median_run, ranked
from workflow.lib.tables.markdown import markdown_table

# The content of workflow/published/pde_find.yaml.
Published = Mapping[str, Any]

LEGEND = (
    "Errors are in percent: the mean ± the deviation over the true coefficients. Ours is the "
    "median\nover the seeds, with their range in brackets. *wrong* marks anything but exactly the "
    "true terms."
)


def page(title: str, about: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return f"# {title}\n\n{about}\n\n{markdown_table(header, rows)}"


def variants(records: pd.DataFrame) -> list[str]:
    """In the order in which they ran, but with sift last."""
    return sorted(records.variant.unique(), key=lambda variant: variant == "sift")


def headings(records: pd.DataFrame) -> list[str]:
    return [method_label(variant) for variant in variants(records)]


def error_cells(records: pd.DataFrame, chosen: Iterable[str]) -> list[str]:
    """A cell for each of the chosen variants."""
    return [error_text(records[records.variant == variant]) for variant in chosen]


def error_text(runs: pd.DataFrame) -> str:
    if runs.empty:
        return ABSENT
    if (runs.status == "refused").all():
        return "*too few points*"
    return "*no equation*" if (runs.status == "no_equation").all() else error_cell(runs)


def best_width(runs: pd.DataFrame) -> pd.DataFrame:
    """The runs at the smoothing width whose median run is best; all, if they have no width."""
    if runs.width.isna().all():
        return runs
    medians = pd.DataFrame([median_run(group) for _, group in runs.groupby("width")])
    best = ranked(medians).iloc[0]
    return runs[runs.width == best.width]


def published_equations(table: Mapping[str, Mapping[str, Any]]) -> list[Equation]:
    """YAML has no complex numbers, so those are text."""
    numbers = {
        lhs: {term: complex(c) if isinstance(c, str) else c for term, c in terms.items()}
        for lhs, terms in table.items()
    }
    return table_equations(numbers, list("uvw"), list("txy"), {})


def equations_text(equations: Iterable[Equation]) -> str:
    return "; ".join(f"`{TEXT.equation(equation)}`" for equation in equations)


def published_noise_error(entry: Mapping[str, Any], truth: Equation) -> float:
    """The mean error in percent of one level of the noise sweep; NaN if its terms were wrong."""
    if entry.get("wrong"):
        return np.nan
    return float(np.mean([100 * abs(entry[str(t)] / c - 1) for t, c in truth.coefficients.items()]))
