"""The trials: outcomes by family, the failures, the intervals, and what each rule is worth."""

import json
from collections.abc import Mapping
from typing import Any

import pandas as pd

from workflow.lib.score_summaries import ABSENT
from workflow.lib.studies.trials.outcomes import FAILURES, HARM, NOTHING, OUTCOMES
from workflow.lib.tables.markdown import markdown_table

NOISES = ("white", "correlated", "signal-dependent")
HEADINGS = [outcome.title() for outcome in OUTCOMES]


def trials_page(scores: pd.DataFrame, settings: Mapping[str, Any]) -> str:
    runs, switched = scores[scores.without == NOTHING], scores[scores.without != NOTHING]
    sections = {
        "Outcomes by family": _by_family(runs),
        "Wrong or crashed": _failures(runs),
        "Coverage of the 95% intervals": _coverage(runs),
    }
    if len(switched):
        sections["With one rule switched off"] = _by_rule(runs, switched)
    seeds = ", ".join(map(str, runs.seed.unique()))
    shown = f"`{json.dumps(settings)}`" if settings else "the defaults"
    opening = f"# The trials\n\nCases: {runs.case.nunique()}. Seeds: {seeds}. Settings: {shown}.\n"
    return "\n".join([opening, *(f"## {title}\n\n{text}" for title, text in sections.items())])


def _by_family(runs: pd.DataFrame) -> str:
    rows = [
        [
            name,
            len(part),
            *_counts(part),
            *map("{:.2f}".format, part.cpu_seconds.agg(["median", "max"])),
        ]
        for name, part in [*runs.groupby("family", sort=False), ("all", runs)]
    ]
    return markdown_table(["Family", "Runs", *HEADINGS, "Median CPU s", "Longest CPU s"], rows)


def _failures(runs: pd.DataFrame) -> str:
    failed = runs[runs.outcome.isin(FAILURES)]
    rows = [[run.case, run.seed, run.outcome, f"`{run.terms}`"] for run in failed.itertuples()]
    return markdown_table(["Case", "Seed", "Outcome", "Answer"], rows) if rows else "None.\n"


def _coverage(runs: pd.DataFrame) -> str:
    sums = runs.groupby("noise")[["intervals", "covering"]].sum().reindex(NOISES, fill_value=0)
    rows = [
        [noise, intervals, covering, f"{covering / intervals:.0%}" if intervals else ABSENT]
        for noise, intervals, covering in sums.itertuples()
    ]
    return markdown_table(["Noise", "Intervals", "Covering", "Share"], rows)


def _by_rule(runs: pd.DataFrame, switched: pd.DataFrame) -> str:
    rows = []
    for rule, part in switched.groupby("without", sort=False):
        changes = [f"{n:+}" if n else "0" for n in _counts(part) - _counts(runs)]
        pairs = part.merge(runs, on=["family", "case", "seed"], suffixes=("", "_before"))
        worse = pairs[pairs.outcome.map(HARM) > pairs.outcome_before.map(HARM)]
        families = [f"{name} ({n})" for name, n in worse.family.value_counts().items()]
        rows.append([rule, *changes, ", ".join(families) or ABSENT])
    return markdown_table(["Without", *HEADINGS, "Runs that got worse"], rows)


def _counts(runs: pd.DataFrame) -> pd.Series:
    return runs.outcome.value_counts().reindex(OUTCOMES, fill_value=0)
