import base64
import re

import numpy as np
from support.exact_runs import plume_run, run_of
from support.planting import planted

from pdesift.api.discovery import Discovery
from pdesift.core.result import Parameter
from pdesift.models.definition import Varying

NAME = "<script>$\\frac{$"


def report_of(result, folder):
    result.report(folder / "report.html")
    page = (folder / "report.html").read_text(encoding="utf-8")
    sources = re.findall(r'(?:src|href)="([^"]*)"', page)
    for source in sources:
        assert base64.b64decode(source.removeprefix("data:image/png;base64,")).startswith(
            b"\x89PNG"
        )
    return page, len(sources)


def test_the_page_is_whole_and_names_stay_text(tmp_path):
    run = plume_run().rename(u=NAME)
    run.x.attrs["units"] = "<b>$\\x$"
    table = {f"{NAME}_t": {f"{NAME}_x": -1, f"{NAME}_xx": 0.25}}
    result = planted(run, table, notes=[f"About {NAME}."])
    result.cleaned = [
        run.assign({f"{NAME}_repaired": (run[NAME] > 0.9).assign_attrs(role="diagnostic")})
    ]
    result.equations[0].residual_by_size = {1: 0.5, 2: 0.0}
    result.equations[0].alternatives = planted(run, {f"{NAME}_t": {NAME: 7.5}}).equations
    page, figures = report_of(result, tmp_path)
    assert figures == 5
    for text in (page, result._repr_html_()):
        assert "<script" not in text and "<b>" not in text
        assert "&lt;script&gt;$\\frac{$" in text
        assert "7.5" in text and "Predicts well" in text
    assert "repaired cells in orange" in page
    assert result.to_dict()["check"]["status"] == "good"


def test_a_failed_attempt_on_complex_data_in_three_dimensions(tmp_path):
    axes = {dim: np.linspace(0, 2, 12) for dim in "txyz"}
    run = run_of(axes, u=lambda t, x, y, z: np.exp(1j * (x + y * z - t)))
    result = planted(run, {"u_t": {"u_xx": Varying("x", lambda x: 1j * x - 1)}})
    result.equations[0].status = "no_equation"
    page, figures = report_of(result, tmp_path)
    assert figures == 3
    for words in ("No equation found", "Best attempt", "Ill-posed", "z = 1.091"):
        assert words in page


def test_runs_that_cannot_be_checked_are_still_shown(tmp_path):
    runs, implicit = [plume_run(12, 20), plume_run(12, 30)], {"u_t": {"u_txx": 1.0}}
    page, figures = report_of(Discovery.of(planted(runs[0], implicit), runs, runs), tmp_path)
    assert figures == 4  # The data and the residual of each run.
    assert "u in run 2" in page and "Not checked" in page


def test_a_fits_page_leads_with_its_parameters_and_lists_no_rivals(tmp_path):
    result = planted(plume_run(), {"u_t": {"u_x": -1, "u_xx": 0.25}})
    result.parameters = {"D": Parameter(0.25, 0.01)}
    page, _ = report_of(result, tmp_path)
    assert page.index("<th>Parameter</th>") < page.index("<th>Term</th>")
    assert "<th>Units</th>" not in page and "Near ties" not in page
