"""The table of each study."""

from collections.abc import Mapping

import pandas as pd

from pdesift.models.definition import Model
from workflow.lib.studies.supplement.published import Published
from workflow.lib.tables.supplement import comparisons, examples, limits

STUDY_TABLES = {
    "table_s1": examples.summary_table,
    "grids": limits.grids_table,
    "ten_points": limits.ten_points_table,
    "noise": limits.noise_table,
    "outliers": limits.outliers_table,
    "incomplete_library": limits.incomplete_table,
    "solvers": comparisons.solvers_table,
    "derivatives": comparisons.derivatives_table,
    "disambiguation": comparisons.disambiguation_table,
    "random_walk": comparisons.walks_table,
}


def study_page(records: pd.DataFrame, published: Published, models: Mapping[str, Model]) -> str:
    """The table of the records' one study."""
    (study,) = records.study.unique()
    return STUDY_TABLES[study](records, published, models)
