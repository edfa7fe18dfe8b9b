"""How tables and figures sum up the scores of several runs."""

import numpy as np
import pandas as pd

ABSENT, WRONG = "–", "*wrong*"


def ranked(runs: pd.DataFrame) -> pd.DataFrame:
    """The best run first. Wrong terms rank behind any error."""
    return runs.sort_values(["right_terms", "error_percent"], ascending=[False, True])


def median_run(runs: pd.DataFrame) -> pd.Series:
    return ranked(runs).iloc[len(runs) // 2]


def error_cell(runs: pd.DataFrame) -> str:
    """The median run's error and deviation, with the range and number of the right runs."""
    median, right = median_run(runs), runs[runs.right_terms].error_percent
    remarks = []
    if median.right_terms and right.nunique() > 1:
        remarks.append(f"{error_digits(right.min())} to {error_digits(right.max())}")
    if 0 < len(right) < len(runs):
        remarks.append(f"{len(right)} of {len(runs)} right")
    text = WRONG
    if median.right_terms:
        parts = (median.error_percent, median.error_std_percent)
        text = " ± ".join(error_digits(part) for part in parts if np.isfinite(part))
    return text + (f" ({'; '.join(remarks)})" if remarks else "")


def error_digits(value: float) -> str:
    """Three digits of an error in percent, or two and an exponent if it is tiny."""
    if 0 < value < 1e-3:
        return np.format_float_scientific(value, 1, unique=False, exp_digits=1)
    return f"{value:#.3g}".rstrip(".") if value < 1000 else f"{value:.0f}"
