"""The generality study, summed up by damage and by model."""

import pandas as pd

from workflow.lib.score_summaries import error_digits
from workflow.lib.tables.markdown import markdown_table


def generality_page(scores: pd.DataFrame) -> str:
    tables = [
        markdown_table(
            [by.title(), "Runs", "Right", "Wrong, yet `found`", "Median error, %"],
            [[*row[:-1], error_digits(row[-1])] for row in _summary(scores, by).itertuples()],
        )
        for by in ("damage", "model")
    ]
    return "\n".join(["# sift on further equations\n", *tables])


def _summary(scores: pd.DataFrame, by: str) -> pd.DataFrame:
    """Per value of a column: the runs, those right, those wrong yet found, and the error."""
    false_finds = ~scores.right_terms & (scores.status == "found")
    table = scores.assign(
        false_finds=false_finds, error=scores.error_percent.where(scores.right_terms)
    )
    return table.groupby(by, sort=False).agg(
        runs=("seed", "size"),
        right=("right_terms", "sum"),
        false_finds=("false_finds", "sum"),
        error=("error", "median"),
    )
