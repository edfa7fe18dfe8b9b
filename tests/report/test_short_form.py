"""Sums as one term, and coefficients that vary, in print and in the exports."""

import numpy as np
import pytest
import sympy
import xarray as xr
from support.curved import on_a_sphere, radial, viscous

import pdesift
from pdesift.api.discovery import Discovery
from pdesift.core.parsing import parse_term
from pdesift.core.result import ByTerm, Equation, Grouped
from pdesift.core.terms import Group, Term, Variable
from pdesift.report.notation import HTML, LATEX, TEXT

U_T = Variable("u", ("t",))
X, T = np.linspace(0, 1, 4), np.linspace(0, 2, 3)
REGION = on_a_sphere(np.arange(40.0, 70), np.arange(0.0, 64, 2))


def by_term(values):
    return ByTerm({parse_term(text): value for text, value in values.items()})


def grouped(text, parts, coefficient, others):
    coefficients = by_term({term: w * coefficient for term, w in parts.items()})
    for term, value in by_term(others).items():
        coefficients[term] = coefficients.get(term, 0) + value
    return Equation(
        U_T, coefficients, groups=[Grouped(Group.of(text, by_term(parts)), coefficient)]
    )


@pytest.mark.parametrize(
    ("text", "parts", "others", "printed"),
    [
        ("laplacian(u)", {"u_xx": 1, "u_yy": 1}, {"u": -2}, "0.1*laplacian(u) - 2*u"),
        ("u_xx + u_yy", {"u_xx": 1, "u_yy": 1}, {"u_xx": 3}, "0.1*(u_xx + u_yy) + 3*u_xx"),
        ("-u + u**2", {"u": -1, "u**2": 1}, {}, "0.1*(-u + u**2)"),
        ("u*(1 - 0.123456789*u)", {"u": 1, "u**2": -0.123456789}, {}, "0.1*u*(1 - 0.12346*u)"),
    ],
)
def test_a_sum_is_printed_as_one_term(text, parts, others, printed):
    assert TEXT.equation(grouped(text, parts, 0.1, others)) == f"u_t = {printed}"


def test_a_groups_text_stays_text():
    name = r"<b>\input{x}$"
    group = Group.of(f"{name}*(1 - {name})", {Term.of(Variable(name)): 1})
    assert "<b>" not in HTML.term(group) and "&lt;" in HTML.term(group)
    assert r"\input" not in LATEX.term(group) and r"\$" in LATEX.term(group)
    flux = Group.of("d_x(u**2*u_x)", by_term({"u**2*u_xx": 1, "u*u_x**2": 2}))
    assert LATEX.term(flux) == r"d_{x}(u^{2}\,u_{x})"


def test_sympy_keeps_the_sum_together():
    equation = grouped("laplacian(u)", {"u_xx": 1, "u_yy": 1}, 0.1, {})
    (found,) = Discovery([equation], ["u"], ["t", "x", "y"]).to_sympy()
    t, x, y = sympy.symbols("t x y")
    u = sympy.Function("u")(t, x, y)
    assert set(found.rhs.args) == {sympy.Float(0.1), u.diff(x, 2) + u.diff(y, 2)}


def test_a_diffusivity_on_the_earth_is_in_square_metres(tmp_path):
    found = pdesift.discover(REGION)
    (entry,) = found.equations[0].groups
    assert entry.coefficient == pytest.approx(0.001 * 6371000.0**2, 0.01)
    assert entry.units == "m^2 s^-1" and "u_lat" not in str(found)
    found.to_netcdf(tmp_path / "result.nc")
    assert pdesift.load(tmp_path / "result.nc").to_dict() == found.to_dict()
    stored = xr.load_dataset(tmp_path / "result.nc").sel(lhs="u_t", group="laplacian(u)")
    assert (stored.group_coefficient, stored.group_units) == (entry.coefficient, "m^2 s^-1")
    fitted = pdesift.fit(REGION, "u_t = D*laplacian(u) - c*u_lon")
    units = {name: parameter.units for name, parameter in fitted.parameters.items()}
    assert units == {"D": "m^2 s^-1", "c": "degrees_east s^-1"}


@pytest.mark.parametrize(
    ("given", "sums"),
    [
        ("D*laplacian(u)", ["laplacian(u)"]),
        ("D*u_rr + D*u_r/r", ["laplacian(u)"]),
        ("D*u_rr + E*u_r/r", []),
        ("laplacian(u)*D - 1e-2*k*u*(1 - u)", ["laplacian(u)", "u*(1 - u)"]),
        ("D*laplacian(u) + k*u*(1 - K*u)", ["laplacian(u)"]),
    ],
)
def test_fit_keeps_the_sums_that_it_was_given(given, sums):
    result = pdesift.fit(radial("cylindrical"), f"u_t = {given}", geometry="cylindrical")
    groups, diffusivity = result.equations[0].groups, result.parameters["D"]
    assert [entry.group.text for entry in groups] == sums
    for entry in groups[:1]:
        assert entry.coefficient == pytest.approx(0.05, 0.01)
        assert entry.stderr == pytest.approx(diffusivity.stderr)


def test_a_scalar_has_units_and_is_a_symbol():
    runs = [viscous(nu) for nu in (0.05, 0.1, 0.2)]
    for run in runs:
        run.nu.attrs["units"], run.x.attrs["units"], run.t.attrs["units"] = "cm2 s-1", "m", "s"
    result = pdesift.discover(runs)
    assert result.equations[0].units["nu*u_xx"] == "m^2 cm^-2"
    assert sympy.Symbol("nu") in result.to_sympy()[0].rhs.free_symbols


@pytest.mark.parametrize(
    ("along", "points", "values", "arguments"),
    [
        (("x", "t"), {"x": X, "t": T}, 1 + np.outer(X, T), "x, t"),
        ("u", X, 1 + X**2, "u"),
    ],
)
def test_varying_coefficients_in_every_export(along, points, values, arguments, tmp_path):
    coefficients = by_term({"u_x": np.full(values.shape, -0.5), "u_xx": values})
    errors = by_term({"u_xx": values / 100})
    result = Discovery(
        [Equation(U_T, coefficients, errors, ByTerm(), along, points)], ["u"], ["t", "x"]
    )
    assert f"u_t = -0.5*u_x + c_2({arguments})*u_xx" in str(result)
    assert f"c_{{2}}({arguments})" in result.to_latex()
    assert f"c_2({arguments.replace('u', 'u(t, x)')})" in str(result.to_sympy()[0])
    result.to_netcdf(tmp_path / "result.nc")
    assert pdesift.load(tmp_path / "result.nc").to_dict() == result.to_dict()
    stored = xr.load_dataset(tmp_path / "result.nc").sel(lhs="u_t", term="u_xx")
    assert np.array_equal(stored.coefficient, values) and np.allclose(stored.stderr, values / 100)
    assert ", ".join(np.atleast_1d(stored.varies_along)) == arguments


def test_a_coefficients_range_leaves_out_where_it_is_undetermined():
    values, errors = np.array([1.0, 1.5, 2.0, -40.0]), np.array([0.01, 0.01, 0.01, 50.0])
    equation = Equation(U_T, by_term({"u": values}), by_term({"u": errors}), ByTerm(), "x", X)
    assert "mean 1.5, from 1 to 2" in str(Discovery([equation], ["u"], ["t", "x"]))


def test_equations_that_vary_along_different_axes_share_a_file(tmp_path):
    equations = [
        Equation(
            Variable(name, ("t",)), by_term({"u": points + 1}), varies_along=dim, coordinate=points
        )
        for name, dim, points in (("u", "x", X), ("v", "t", T))
    ]
    Discovery(equations, ["u", "v"], ["t", "x"]).to_netcdf(tmp_path / "result.nc")
    stored = xr.load_dataset(tmp_path / "result.nc").coefficient.sel(term="u")
    assert np.allclose(stored[0], X[:, None] + 1) and np.allclose(stored[1], T + 1)
