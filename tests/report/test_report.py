import base64
import hashlib
import re

import numpy as np
import pandas as pd
import pytest
from support.exact_runs import plume_run, run_of
from support.planting import planted

import pdesift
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
    return page, re.findall(r"<code>(\w+)</code></figcaption>", page)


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
    kinds = ["profiles", "series", "prediction", "error", "parts", "dispersion", "residual"]
    assert [name.split("_")[0] for name in figures] == [*kinds, "sizes", "data"]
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
    assert figures == ["coefficients_u", "residual_u", "data_u"]
    for words in ("<h1>No equation found", "Ill-posed", "z = 1.091"):
        assert words in page
    assert page.index("<details><summary>Best attempt") < page.index('<p class="equation')


def test_runs_that_cannot_be_checked_are_still_shown(tmp_path):
    runs, implicit = [plume_run(12, 20), plume_run(12, 30)], {"u_t": {"u_txx": 1.0}}
    page, figures = report_of(Discovery.of(planted(runs[0], implicit), runs, runs), tmp_path)
    assert {"data_u_run2", "residual_u_run1"} <= set(figures)
    assert "u in run 2" in page and "Not checked" in page


def test_a_fits_page_leads_with_its_parameters_and_lists_no_rivals(tmp_path):
    result = planted(plume_run(), {"u_t": {"u_x": -1, "u_xx": 0.25}})
    result.parameters = {"D": Parameter(0.25, 0.01)}
    page, _ = report_of(result, tmp_path)
    assert page.index("<th>Parameter</th>") < page.index("<th>Term</th>")
    assert "<th>Units</th>" not in page and "Near ties" not in page


def test_the_page_records_its_call_and_its_input(tmp_path):
    source = tmp_path / "plume.nc"
    plume_run().to_netcdf(source)
    result = pdesift.discover(source, exclude=["u"])
    page, _ = report_of(result, tmp_path)
    assert hashlib.sha256(source.read_bytes()).hexdigest() in page
    assert re.search(r"pdesift.discover\(.*plume.nc.*exclude=", page)
    assert re.search(r"pdesift \d", page) and "noise of mean zero" in page
    source.write_text("another file")
    assert "changed or removed" in report_of(result, tmp_path)[0]


def test_figures_have_units_and_dates_and_a_panel_for_each_sensor(tmp_path):
    hours = {"t": 3600.0 * np.arange(96), "x": np.linspace(0, 0.3, 13)}
    wave = np.sqrt(2j * np.pi / 86400 / 5e-7)
    run = run_of(hours, u=lambda t, x: np.exp(2j * np.pi * t / 86400 - wave * x).real)
    run = run.assign_coords(t=pd.date_range("2024-06-01", periods=96, freq="h"))
    run.x.attrs["units"], run.u.attrs["units"] = "m", "K"
    result = pdesift.fit(run, "u_t = D*u_xx")
    figures = result.figures()
    assert len(figures["series_u"].axes) == 13
    last = figures["series_u"].axes[-1]
    assert (last.get_title(), last.get_ylabel()) == ("x = 0.3 m", "u (K)")
    figures["series_u"].draw_without_rendering()
    assert "2024" in last.xaxis.get_offset_text().get_text()
    assert "2024-06-04 23:00" in str(result)

    paths = result.save_figures(tmp_path / "figures", "svg")
    assert [path.stem for path in paths] == list(figures)
    assert all("<svg" in path.read_text() for path in paths)
    with pytest.raises(pdesift.InputError, match="choose pdf"):
        result.save_figures(tmp_path, "doc")
