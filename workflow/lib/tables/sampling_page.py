"""The sampling study's tables: the named cases, and the coverage of the intervals of `fit`."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.special import ndtri

from workflow.lib.score_summaries import ABSENT, error_digits
from workflow.lib.tables.markdown import markdown_table

# The half-width of a 95% interval, in standard errors.
REACH = ndtri(0.975)


def sampling_page(cases: pd.DataFrame, published: Mapping[str, str], fits: pd.DataFrame) -> str:
    return "\n".join(
        [
            "# Few or scattered samples\n",
            f"## `discover` on {cases.model.iloc[0]}\n",
            "A wrong run is *listed* if the true equation is among its alternatives. Errors are "
            "of the right runs, and both errors and times are medians.\n",
            case_table(cases, published),
            "## The 95% intervals of `fit`\n",
            *(coverage_table(fits, by) for by in ("sampling", "equation")),
        ]
    )


def case_table(cases: pd.DataFrame, published: Mapping[str, str]) -> str:
    lines = []
    for name, runs in cases.groupby("sampling", sort=False):
        right, wrong = runs[runs.right_terms], runs[~runs.right_terms]
        lines.append(
            [
                name,
                f"{len(right)} of {len(runs)}",
                (right.status == "found").sum(),
                wrong.listed.sum(),
                (wrong.status == "found").sum(),
                error_digits(right.error_percent.median()) if len(right) else ABSENT,
                f"{runs.cpu_seconds.median():.1f}",
                published.get(str(name), ""),
            ]
        )
    header = ["Samples", "Right", "Right and `found`", "Listed", "Wrong and `found`", "Error, %"]
    return markdown_table([*header, "CPU s", "Published"], lines)


def coverage_table(fits: pd.DataFrame, by: str) -> str:
    """A parameter without a standard error is unbounded, and so covered."""
    misses = (fits.value - fits.truth).abs()
    fits = fits.assign(
        covered=misses <= REACH * fits.stderr.fillna(np.inf), error=100 * misses / fits.truth.abs()
    )
    groups = [*fits.groupby(by, sort=False), ("all", fits)]
    lines = [
        [
            f"`{name}`" if "=" in str(name) else name,
            len(rows),
            f"{rows.covered.sum()} ({rows.covered.mean():.0%})",
            error_digits(rows.error.median()),
        ]
        for name, rows in groups
    ]
    return markdown_table([by.title(), "Parameters", "Covered", "Median error, %"], lines)
