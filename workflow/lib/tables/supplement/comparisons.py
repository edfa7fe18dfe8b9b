"""Tables of the solvers, the derivatives, the solitons and the random walks."""

from collections.abc import Mapping

import pandas as pd

from pdesift.models.definition import Model
from workflow.lib.labels import method_label
from workflow.lib.score_summaries import ABSENT, median_run
from workflow.lib.studies.supplement.published import Published, published_equations
from workflow.lib.studies.supplement.variants import best_width, headings, variants
from workflow.lib.tables.supplement.cells import (
    LEGEND,
    equations_text,
    error_cells,
    error_text,
    page,
)

Models = Mapping[str, Model]


def solvers_table(records: pd.DataFrame, _: Published, models: Models) -> str:
    about = "But for sift, all solvers get the library and the price of a term of Table S1's STR."
    return _variants_table("Solvers compared", about, records, models)


def derivatives_table(records: pd.DataFrame, _: Published, models: Models) -> str:
    about = (
        "STRidge on each kind of space derivative, at the best of several widths (in cells). Only "
        "the true equation\ntells which is best, so these figures flatter all but finite "
        "differences and sift."
    )
    return _variants_table("Derivatives compared", about, records, models)


def _variants_table(title: str, about: str, records: pd.DataFrame, models: Models) -> str:
    cases = dict(iter(records.groupby(["example", "noise_percent"])))
    rows = []
    for variant, heading in zip(variants(records), headings(records), strict=True):
        best = [best_width(runs[runs.variant == variant]) for runs in cases.values()]
        rows.append([heading, *(error_text(runs) + _width(runs) for runs in best)])
    header = ["", *(f"{models[example].title}, {noise:g}% noise" for example, noise in cases)]
    return page(title, f"{about}\n{LEGEND}", header, rows)


def _width(runs: pd.DataFrame) -> str:
    return f", width {runs.width.iloc[0]:g}" if runs.width.notna().any() else ""


def disambiguation_table(records: pd.DataFrame, published: Published, _: Models) -> str:
    rows = [
        [
            run.example.replace("_", " "),
            published["disambiguation"].get(run.example, ABSENT),
            method_label(run.variant),
            equations_text(run.result.equations),
            equations_text(run.result.equations[0].alternatives[:2]) or ABSENT,
        ]
        for run in records.itertuples()
    ]
    about = (
        "A single KdV soliton also solves the shorter advection equation. Two runs at different "
        "speeds\nshare only KdV."
    )
    header = ["Data", "Published", "Method", "Equation", "Others that fit"]
    return page("One soliton or two", about, header, rows)


def walks_table(records: pd.DataFrame, published: Published, _: Models) -> str:
    rows = []
    for example, runs in records.groupby("example", sort=False):
        name = str(example).replace("_", " ")
        for steps, at_length in runs.groupby("steps"):
            rows.append([name, f"{steps:,} steps", *error_cells(at_length, variants(records)), ""])
        medians = [median_run(at_length[at_length.variant == v]) for v in variants(records)]
        theirs = published_equations(published["random_walk"].get(example, {}))
        found = [equations_text(run.result.equations) for run in medians]
        rows.append([name, "median seed", *found, equations_text(theirs)])
    return page("Random walks", LEGEND, ["Walk", "Length", *headings(records), "Published"], rows)
