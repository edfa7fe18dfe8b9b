"""A saved equation is checked on other runs, and predicts them."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from support.exact_runs import burgers, line, run_of


@pytest.fixture
def command(pdesift_command):
    """With `result.json` from one run of Burgers' equation, and another run in `second.nc`."""
    burgers().to_netcdf("first.nc")
    second = run_of(
        line(), u=lambda t, x: 1.2 * np.sin(2 * x) / (1.5 * np.exp(1.2 * t) + np.cos(2 * x))
    )
    second.to_netcdf("second.nc")
    assert pdesift_command("discover", "first.nc", "-o", "result.json").status == 0
    return pdesift_command


def test_the_check_tells_a_second_run_from_another_equation(command):
    def soliton(t, x):
        return 2 / np.cosh(x + 4 - 4 * t) ** 2

    run_of(line() | {"x": np.linspace(-10, 10, 128)}, u=soliton).to_netcdf("kdv.nc")
    verdicts = [command("check", "result.json", f, "--json") for f in ("second.nc", "kdv.nc")]
    assert [json.loads(verdict.out)["status"] for verdict in verdicts] == ["good", "poor"]


def test_a_check_writes_its_own_report_and_figures(command):
    arguments = "check result.json second.nc --report page.html --figures figures"
    assert "Predicts well" in command(*arguments.split()).out
    page = Path("page.html").read_text("utf-8")
    assert f"pdesift {arguments}" in page and "on other data" in page
    assert Path("figures/profiles_u.pdf").read_bytes().startswith(b"%PDF")


def test_a_second_run_is_predicted_from_its_first_frame(command):
    second = xr.load_dataset("second.nc")
    second.isel(t=0).to_dataframe().to_csv("start.csv")
    assert command("predict", "result.json", "start.csv", "--until", 2, "--frames", 60).status == 0
    assert (
        np.abs(xr.load_dataset("prediction.nc").u.values - second.u).max() < 0.01 * second.u.std()
    )
    arguments = "predict result.json second.nc --times 0.5,1 --boundary x=0,no-flux -o out.csv"
    assert command(*arguments.split()).status == 0
    table = pd.read_csv("out.csv")
    assert set(table.t) == {0.5, 1} and set(table.u[table.x == 0]) == {0}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("check second.nc result.json", "no result of pdesift"),
        ("check result.json second.nc --fields v", "same names"),
        ("check result.json second.nc --figures first.nc", "no folder"),
        ("check result.json second.nc --figures absent/figures", "existing"),
        ("check result.json second.nc --figure-format svg", "--figures"),
        ("predict result.json second.nc -o second.nc", "is an input"),
        ("predict result.json second.nc --boundary open", "--boundary"),
        ("predict result.json second.nc --until -1", "--until"),
        ("predict result.json second.nc --frames 5", "--until"),
        ("predict result.json first.nc second.nc", "one at a time"),
    ],
)
def test_refusals_leave_nothing_behind(command, arguments, cause):
    before = set(Path().iterdir())
    outcome = command(*arguments.split())
    assert outcome.status == 2 and cause in outcome.err and outcome.err.count("\n") == 1
    assert set(Path().iterdir()) == before
