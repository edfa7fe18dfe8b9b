"""The variants of a study, as its tables and figures list them."""

import pandas as pd

from workflow.lib.labels import method_label
from workflow.lib.score_summaries import median_run, ranked


def variants(records: pd.DataFrame) -> list[str]:
    """In the order in which they ran, but with sift last."""
    return sorted(records.variant.unique(), key=lambda variant: variant == "sift")


def headings(records: pd.DataFrame) -> list[str]:
    return [method_label(variant) for variant in variants(records)]


def best_width(runs: pd.DataFrame) -> pd.DataFrame:
    """The runs at the smoothing width whose median run is best; all, if they have no width."""
    if runs.width.isna().all():
        return runs
    medians = pd.DataFrame([median_run(group) for _, group in runs.groupby("width")])
    best = ranked(medians).iloc[0]
    return runs[runs.width == best.width]
