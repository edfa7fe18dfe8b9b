"""What the supplement's tables share: the page, and cells of results."""

from collections.abc import Iterable, Sequence

import pandas as pd

from pdesift.core.result import Equation
from pdesift.report.notation import TEXT
from workflow.lib.score_summaries import ABSENT, error_cell
from workflow.lib.tables.markdown import markdown_table

LEGEND = (
    "Errors are in percent: the mean ± the deviation over the true coefficients. Ours is the "
    "median\nover the seeds, with their range in brackets. *wrong* marks anything but exactly the "
    "true terms."
)


def page(title: str, about: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return f"# {title}\n\n{about}\n\n{markdown_table(header, rows)}"


def error_cells(records: pd.DataFrame, chosen: Iterable[str]) -> list[str]:
    """A cell for each of the chosen variants."""
    return [error_text(records[records.variant == variant]) for variant in chosen]


def error_text(runs: pd.DataFrame) -> str:
    if runs.empty:
        return ABSENT
    if (runs.status == "refused").all():
        return "*too few points*"
    return "*no equation*" if (runs.status == "no_equation").all() else error_cell(runs)


def equations_text(equations: Iterable[Equation]) -> str:
    return "; ".join(f"`{TEXT.equation(equation)}`" for equation in equations)
