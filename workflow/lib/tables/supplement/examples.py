"""Tables S1 to S8: the seven examples, on clean and on noisy data."""

from collections.abc import Mapping

import pandas as pd

from pdesift.core.result import Equation
from pdesift.core.terms import Term, Variable
from pdesift.models.definition import Model
from pdesift.report.notation import TEXT
from workflow.lib.score_summaries import ABSENT, median_run
from workflow.lib.studies.supplement.published import Published, published_equations
from workflow.lib.studies.supplement.variants import headings, variants
from workflow.lib.tables.supplement.cells import LEGEND, error_cells, page

DIGITS = 6


def summary_table(records: pd.DataFrame, published: Published, models: Mapping[str, Model]) -> str:
    rows = []
    for (example, noise), runs in records.groupby(["example", "noise_percent"], sort=False):
        error = published["examples"].get(example, {}).get(noise, {}).get("error")
        theirs = " ± ".join(map(str, error)) if error else ABSENT
        setting = [models[example].title, runs["shape"].iloc[0], f"{noise:g}%"]
        rows.append([*setting, theirs, *error_cells(runs, variants(records))])
    header = ["Example", "Grid (t, x, y)", "Noise", "Published", *headings(records)]
    return page("Table S1: the seven examples", LEGEND, header, rows)


def coefficient_table(table: int, runs: pd.DataFrame, published: Published, model: Model) -> str:
    """One example's coefficients: a row per term, true or not, and a column per result."""
    columns = {"True": model.truth()}
    levels = published["examples"].get(runs.example.iloc[0], {})
    for noise, at_level in runs.groupby("noise_percent"):
        level = f"{noise:g}% noise" if noise else "clean"
        if noise in levels:
            columns[f"Published, {level}"] = published_equations(levels[noise]["equations"])
        for variant, heading in zip(variants(at_level), headings(at_level), strict=True):
            shown = median_run(at_level[at_level.variant == variant])
            verdict = "" if shown.status != "no_equation" else " (no equation)"
            columns[f"{heading}, {level}{verdict}"] = shown.result.equations
    values = [_by_term(equations) for equations in columns.values()]
    terms = dict.fromkeys(key for column in values for key in column)
    rows = [
        [f"`{lhs}`", f"`{term}`", *(_cell(column.get((lhs, term))) for column in values)]
        for lhs, term in sorted(terms, key=lambda key: str(key[0]))
    ]
    about = "Each method's coefficients are those of its median seed."
    return page(f"Table S{table}: {model.title}", about, ["Equation", "Term", *columns], rows)


def _by_term(equations: list[Equation]) -> dict[tuple[Variable, Term], complex]:
    return {(e.lhs, term): complex(c) for e in equations for term, c in e.coefficients.items()}


def _cell(value: complex | None) -> str:
    return ABSENT if value is None else TEXT.number(value, DIGITS)
