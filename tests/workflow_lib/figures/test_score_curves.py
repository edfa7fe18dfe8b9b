import pandas as pd

from pdesift.report.style import new_figure
from workflow.lib.figures.score_curves import right_lines


def test_a_line_is_the_median_of_the_right_runs_and_breaks_where_there_is_none():
    scores = pd.DataFrame(
        [(1, 1.0, True), (1, 2.0, True), (1, 9.0, True), (1, 99.0, False), (2, 4.0, True)]
        + [(3, 99.0, False), (4, 5.0, True)],
        columns=["level", "error", "right_terms"],
    )
    axes = new_figure(2).subplots()
    right_lines(axes, scores.assign(method="sift"), "level", "error")
    assert [line.get_xydata().tolist() for line in axes.lines] == [[[1, 2], [2, 4]], [[4, 5]]]
