"""Other groups' files, as a new user would try them."""

import json

import pytest
from support.shared import shared_file

import pdesift
from pdesift.core.parsing import parse_term
from pdesift.core.result import Result

BURGERS_2D = {"u*u_x": -1, "u*u_y": -1, "u_xx": 0.01, "u_yy": 0.01}
# The options that each file needs, and its equation with `@` for the field's name.
FILES = {
    "burgers": ("", {"@*@_x": -1, "@_xx": 0.1}),
    "kdv": ("", {"@*@_x": -6, "@_xxx": -1}),
    "kuramoto_sivishinky": ("", {"@*@_x": -1, "@_xx": -1, "@_xxxx": -1}),
    "nls": ("", {"@_xx": 0.5j, "abs(@)**2*@": 1j}),
    "harmonic_osc": ("--extra x**2*usol", {"@_xx": 0.5j, "x**2*@": -0.5j}),
    "allen_cahn": ("", {"@_xx": 0.003, "@": 1, "@**3": -1}),
    "klein_gordon": ("--dims x,t --lhs usol_tt", {"@_xx": 0.5, "@": -5}),
    "burgers_2d": ("", BURGERS_2D),
    "fisher": ("", {"@_xx": 0.02, "@": 10, "@**2": -10}),
    "transport": ("", {"@_x": -1, "@_xx": 0.05}),
    "burgers_source": ("--lhs U_t", {"@*@_x": -1, "@_xx": 0.1, "S": 1}),
}
# These grow from unstable states, which no exact solution among the check's own tests does.
CHECKED = ("kuramoto_sivishinky", "allen_cahn", "fisher")


def assert_equation(record, table):
    result = Result.from_dict(record)
    (equation,) = result.equations
    truth = {
        parse_term(term.replace("@", equation.lhs.name), result.fields, result.dims): value
        for term, value in table.items()
    }
    assert result.status == "found"
    assert equation.major == pytest.approx(truth, rel=0.01)


@pytest.mark.parametrize("name", FILES)
def test_each_file_gives_its_equation(pdesift_command, name):
    options, table = FILES[name]
    options += " --check" * (name in CHECKED)
    outcome = pdesift_command("discover", shared_file(f"{name}.mat"), "--json", *options.split())
    record = json.loads(outcome.out)
    assert_equation(record, table)
    if name in CHECKED:
        assert record["check"]["status"] == "good"


def test_two_dimensions_with_outliers(pdesift_command):
    data = pdesift.read(shared_file("burgers_2d.mat"))
    pdesift.corrupt(data, seed=0, outliers=1).to_netcdf("outliers.nc")
    assert_equation(
        json.loads(pdesift_command("discover", "outliers.nc", "--json").out), BURGERS_2D
    )
