import numpy as np
import pandas as pd
import pytest
from support.exact_runs import burgers

from workflow.lib.figures.sampling_curves import sampling_figure
from workflow.lib.studies.sampling.measuring import measure
from workflow.lib.tables.sampling_page import case_table, coverage_table


def cells(table):
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()[2:]]


def test_points_are_distinct_cells_with_noise_in_deviations_of_the_whole_field():
    run = burgers()
    table = measure(run, seed=0, points=2000, noise=0.1)
    exact = run.u.sel(t=table.t.to_xarray(), x=table.x.to_xarray()).values
    assert len(table.drop_duplicates(["t", "x"])) == 2000
    assert np.std(table.u - exact) == pytest.approx(0.1 * float(run.u.std()), rel=0.1)


def test_frames_include_both_ends_and_sensors_neither():
    run = burgers()
    seen = measure(run, seed=0, frames=5, sensors=7)
    assert dict(seen.sizes) == {"t": 5, "x": 7}
    assert seen.t[-1] == run.t[-1] and run.x[0] < seen.x[0] and seen.x[-1] < run.x[-1]


def test_a_case_counts_its_runs_by_outcome():
    runs = pd.DataFrame(
        {
            "sampling": "few",
            "right_terms": [True, True, False, False],
            "status": ["found", "ambiguous", "ambiguous", "found"],
            "listed": [False, False, True, False],
            "error_percent": [1, 2, 50, 50],
            "cpu_seconds": 3,
        }
    )
    expected = ["few", "2 of 4", "1", "1", "1", "1.50", "3.0", "a paper"]
    assert cells(case_table(runs, {"few": "a paper"})) == [expected]


def test_an_interval_reaches_1_96_standard_errors():
    fits = pd.DataFrame(
        {"sampling": "few", "truth": 1, "value": [1.195, 0.803, 5], "stderr": [0.1, 0.1, None]}
    )
    assert cells(coverage_table(fits, "sampling"))[-1][:3] == ["all", "3", "2 (67%)"]


def test_the_figure_takes_a_model_without_a_right_run():
    scores = pd.DataFrame({"model": [*"aabb"], "points": [100, 1000] * 2, "noise": 0.1, "seed": 0})
    scores = scores.assign(right_terms=[False, True, False, False], error_percent=2.0)
    top, _, bottom, empty = sampling_figure(scores, {"a": "A", "b": "B"}).axes
    assert top.lines[0].get_ydata().tolist() == [0, 1]
    assert bottom.lines[0].get_xydata().tolist() == [[1000, 2]] and not empty.lines
