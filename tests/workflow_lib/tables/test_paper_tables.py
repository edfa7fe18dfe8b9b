import numpy as np
import pandas as pd
import pytest

from workflow.lib.tables.paper_tables import paper_table

KEY = {"model": "kdv", "method": "dlrsr", "scenario": "u"}
PUBLISHED = pd.DataFrame([KEY | {"error_percent": 9.161, "error_std_percent": 5.583}])


@pytest.mark.parametrize(
    ("right", "ours"),
    [
        ([True, True, True], "2.00 ± 0.200 (1.00 to 3.00)"),
        ([True, False, True], "3.00 ± 0.300 (2.00 to 3.00; 2 of 3 right)"),
        ([False, True, False], "*wrong* (1 of 3 right)"),
        ([False, False, False], "*wrong*"),
    ],
)
def test_a_cell_shows_the_median_seed_and_never_hides_a_failure(right, ours):
    errors = np.array([3.0, 1.0, 2.0])
    columns = {"right_terms": right, "error_percent": errors, "error_std_percent": errors / 10}
    scores = pd.DataFrame(KEY | columns | {"seed": range(3), "axis_share": np.nan})
    row = paper_table(1, scores, PUBLISHED, {"kdv": "KdV"}).splitlines()[-1]
    cells = [cell.strip() for cell in row.strip("|").split("|")]
    assert cells == ["KdV", "DLrSR", ours, "9.161 ± 5.583"]
