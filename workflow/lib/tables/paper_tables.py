"""Tables 1 and 2 of the DLrSR paper: our errors beside the published ones."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from workflow.lib.labels import method_label, scenario_label
from workflow.lib.score_summaries import ABSENT, WRONG, error_cell
from workflow.lib.tables.markdown import markdown_table

CAPTIONS = {
    1: "# Table 1: constant coefficients\n\n"
    "Error in percent: the mean ± the deviation over the coefficients (the paper's eq. 16).",
    2: "# Table 2: varying coefficients\n\n"
    "Error in percent: the 1-norm of the coefficients' error over that of the truth (the paper's "
    "eq. 17).\n*Axis* is the least share of its axis on which a method gave the coefficients, "
    "and was scored.",
}
LEGEND = (
    "Ours is the median over the seeds ({seeds}), with their range in brackets.\n"
    "*wrong* marks a failed discovery: not exactly the true terms. It ranks behind any error.\n"
    "docs/paper.md says where and why we differ from the paper."
)


def paper_table(
    number: int, scores: pd.DataFrame, published: pd.DataFrame, titles: Mapping[str, str]
) -> str:
    """The page of one table, for the models in `titles`."""
    scores = scores[scores.model.isin(list(titles))]
    paper = {(row.model, row.method, row.scenario): row for row in published.itertuples()}
    scenarios = list(scores.scenario.unique())
    header = ["Model", "Method"]
    for scenario in scenarios:
        header += [f"Ours, {scenario_label(scenario)}", "Paper"]
    rows = []
    for model, of_model in scores.groupby("model", sort=False):
        for index, (method, runs) in enumerate(of_model.groupby("method", sort=False)):
            row = ["" if index else titles[model], method_label(method)]
            for scenario in scenarios:
                theirs = paper.get((model, method, scenario))
                row += [error_cell(runs[runs.scenario == scenario]), _published(theirs)]
            rows.append(row + [_share(runs.axis_share.min())] * (number == 2))
    seeds = scores.seed.unique()
    legend = LEGEND.format(seeds=", ".join(map(str, seeds)))
    table = markdown_table(header + ["Axis"] * (number == 2), rows)
    return f"{CAPTIONS[number]}\n{legend}\n\n{table}"


def _published(row: pd.Series | None) -> str:
    if row is None:
        return ABSENT
    parts = (row.error_percent, row.error_std_percent)
    return " ± ".join(f"{part:.3f}" for part in parts if np.isfinite(part)) or WRONG


def _share(share: float) -> str:
    return f"{share:.0%}" if np.isfinite(share) else ABSENT
