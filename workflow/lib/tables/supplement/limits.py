"""Tables of where a method stops working: section 4 of the supplement, and outliers."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from pdesift.models.definition import Model
from workflow.lib.labels import method_label
from workflow.lib.score_summaries import ABSENT, WRONG, error_digits
from workflow.lib.studies.supplement.published import (
    Published,
    published_equations,
    published_noise_error,
)
from workflow.lib.studies.supplement.variants import headings, variants
from workflow.lib.tables.supplement.cells import LEGEND, equations_text, error_cells, page

Models = Mapping[str, Model]


def grids_table(records: pd.DataFrame, published: Published, _: Models) -> str:
    times = list(records.points_t.unique())
    rows = []
    for points, runs in records.groupby("points_x", sort=False):
        theirs = published["grids"].get(points, {})
        rows.append([points, "Published", *(theirs.get(m, ABSENT) or WRONG for m in times)])
        # The published table has no deviations.
        runs = runs.assign(error_std_percent=np.nan)
        by_time = [error_cells(runs[runs.points_t == m], variants(records)) for m in times]
        rows += [["", *row] for row in zip(headings(records), *by_time, strict=True)]
    about = (
        "The mean error in percent on Burgers' equation, with every grid taken from one fine "
        "solution.\n*wrong* marks anything but exactly the true terms. The published figures "
        "appear to be sums\nover the two coefficients, so twice the mean."
    )
    header = ["Points in x", "Method", *(f"{m} in t" for m in times)]
    return page("Table S9: coarse grids", about, header, rows)


def ten_points_table(records: pd.DataFrame, published: Published, _: Models) -> str:
    about = (
        f"Burgers' equation on {records['shape'].iloc[0]} cells. Each seed draws ten of them as "
        "the rows of the regression;\ntheir derivatives come from the whole grid. sift's rows are "
        f"integrals, so it uses every cell.\n{LEGEND}"
    )
    row = [published["ten_points"], *error_cells(records, variants(records))]
    return page("Regression on ten points", about, ["Published", *headings(records)], [row])


def noise_table(records: pd.DataFrame, published: Published, models: Models) -> str:
    rows = []
    for (example, noise), runs in records.groupby(["example", "noise_percent"]):
        theirs, model = ABSENT, models[example]
        if entry := published["noise"].get(example, {}).get(noise):
            error = published_noise_error(entry, model.truth()[0])
            theirs = error_digits(error) if np.isfinite(error) else WRONG
        rows.append([model.title, f"{noise:g}%", theirs, *error_cells(runs, variants(records))])
    return page("More noise", LEGEND, ["Example", "Noise", "Published", *headings(records)], rows)


def outliers_table(records: pd.DataFrame, _: Published, models: Models) -> str:
    rows = [
        [models[example].title, f"{size:g}", *error_cells(runs, variants(records))]
        for (example, size), runs in records.groupby(["example", "outliers"])
    ]
    about = (
        "Outliers in 10% of the cells of every field; their size is in standard deviations. "
        f"Neither paper tries this.\n{LEGEND}"
    )
    return page("Outliers in two dimensions", about, ["Example", "Size", *headings(records)], rows)


def incomplete_table(records: pd.DataFrame, published: Published, models: Models) -> str:
    rows = []
    for example, runs in records.groupby("example"):
        rows.append(
            [models[example].title, "True", "", equations_text(models[example].truth()), ""]
        )
        if theirs := published["incomplete_library"].get(example):
            rows.append(["", "Published", "", equations_text(published_equations(theirs)), ""])
        for run in runs.itertuples():
            found = equations_text(run.result.equations)
            rows.append(["", method_label(run.variant), run.status, found, run.notes])
    about = (
        "KS without fourth derivatives, and NLS without abs(u). No equation of the library is "
        "right, so the\nright answer is `no_equation`. Figures S12 and S13 simulate the others."
    )
    header = ["Example", "Method", "Status", "Equation, or best attempt", "Notes"]
    return page("Incomplete libraries", about, header, rows)
