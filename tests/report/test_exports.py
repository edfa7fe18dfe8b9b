import json
import re
from html.parser import HTMLParser

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from support.exact_runs import ADVECTION_DIFFUSION, plume_run
from support.planting import planted

from pdesift.core import storage
from pdesift.core.result import Equation, Result
from pdesift.core.terms import Term, Variable
from pdesift.models.definition import Varying
from pdesift.report.notation import HTML, LATEX, TEXT

RUN = plume_run()
MIXED = {"u_tt": {"1": -2e-7, "abs(u)**2*u": 0.5j, "sin(2*u)": 1 - 2j, "x**2*u_xx": -3.0}}
VARYING = {"u_t": {"u_x": Varying("x", np.sin), "u_xx": 0.25}}


def test_text_and_latex():
    result = planted(RUN, MIXED)
    assert "u_tt = -2e-7 + 0.5j*abs(u)**2*u + (1-2j)*sin(2*u) - 3*x**2*u_xx" in str(result)
    assert result.to_latex() == (
        r"u_{tt} = -2\times 10^{-7} + 0.5i\,|u|^{2}\,u + (1-2i)\,\sin(2\,u) - 3\,x^{2}\,u_{xx}"
    )


def test_the_sympy_equation_is_solved_by_the_exact_solution():
    (equation,) = planted(RUN, ADVECTION_DIFFUSION).to_sympy()
    t, x = sympy.symbols("t x")
    solution = sympy.exp(-((x - t) ** 2) / (1 + t)) / sympy.sqrt(1 + t)
    sides = [s.subs(sympy.Function("u")(t, x), solution).doit() for s in equation.args]
    left, right = (float(side.subs({t: 0.3, x: 1.1})) for side in sides)
    assert left == pytest.approx(right) and abs(left) > 0.1


def test_sympy_holds_complex_and_varying_coefficients():
    assert planted(RUN, MIXED).to_sympy()[0].has(sympy.I, sympy.Abs)
    assert planted(RUN, VARYING).to_sympy()[0].has(sympy.Function("c_1")(sympy.Symbol("x")))


@pytest.mark.parametrize("table", [MIXED, VARYING, {"u_t": {}}])
def test_netcdf_and_json_give_the_result_back(table, tmp_path):
    result = planted(RUN, table)
    result.to_netcdf(tmp_path / "result.nc")
    stored = storage.read(tmp_path / "result.nc")
    assert json.loads(stored.attrs["result"]) == json.loads(result.to_json()) == result.to_dict()
    assert Result.from_dict(result.to_dict()).to_dict() == result.to_dict()
    assert list(stored.term) == [str(term) for term in result.equations[0].coefficients]
    for term, value in result.equations[0].coefficients.items():
        np.testing.assert_array_equal(stored.coefficient.sel(term=str(term))[0], value)


def test_a_best_attempt_is_marked_in_every_form():
    result = planted(RUN, ADVECTION_DIFFUSION)
    result.equations[0].status = "no_equation"
    for text in (str(result), result.to_latex(), result._repr_html_()):
        assert "best attempt" in text.lower()


def test_the_summary_holds_the_whole_verdict():
    result = planted(
        RUN, VARYING, noise_level={"u": 0.05}, repaired_share={"u": 0.1}, notes=["Hi."]
    )
    result.equations[0].explained = 0.99996
    result.equations[0].alternatives = planted(RUN, {"u_t": {"u_xxx": 7.0}}).equations
    for part in ("c_1(x)*u_x", "-0.9", "99.996%", "noise 5%", "10% of cells", "7*u_xxx", "Hi."):
        assert part in str(result)


@pytest.mark.parametrize(
    ("u", "x", "t", "expected"),
    [
        ("m/s", "m", "s", ["1", "m^2 s^-1", "m s^-2"]),
        ("kg m-3", "km", "days since 2020-01-01", ["m^3 km kg^-1 days^-1", "km^2 days^-1"]),
        ("m·s⁻¹", "m", "s", ["1"]),
        ("1", "cm", "ms", ["cm ms^-1", "cm^2 ms^-1", "ms^-1"]),
        (None, "m", "s", ["m s^-1 [u]^-1", "m^2 s^-1", "[u] s^-1"]),
        ("degrees Celsius", "m", "s", ["m s^-1 (degrees Celsius)^-1"]),
        ("W/(m K)", "m", "s", ["m s^-1 (W/(m K))^-1"]),
    ],
)
def test_units_carry_through_to_the_coefficients(u, x, t, expected):
    run = RUN.copy(deep=True)
    for name, units in {"u": u, "x": x, "t": t}.items():
        run[name].attrs = {"units": units} if units else {}
    result = planted(run, {"u_t": {"u*u_x": -1, "u_xx": 0.1, "sin(u)": 1}})
    found = [term["units"] for term in result.to_dict()["equations"][0]["terms"]]
    assert [set(f.split()) for f in found[: len(expected)]] == [set(e.split()) for e in expected]


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.text("ms K/*^-12()°\x1b", max_size=10) | st.integers())
def test_any_units_of_the_field_cancel_in_a_linear_term(units):
    run = RUN.assign(u=RUN.u.assign_attrs(units=units))
    run = run.assign_coords(x=run.x.assign_attrs(units="m"), t=run.t.assign_attrs(units="s"))
    (equation,) = planted(run, ADVECTION_DIFFUSION).equations
    assert list(equation.units.values()) == ["m s^-1", "m^2 s^-1"]


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.text("a<>/&\"'$\\{}%#_^~ \x1b\n", min_size=1, max_size=8))
def test_any_name_stays_text(name):
    equation = Equation(Variable(name, ("t",)), {Term.of(Variable(name, ("x",))): 2.0})
    assert TEXT.equation(equation).isprintable()
    tags, parser = set(), HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.add(tag)
    parser.feed(HTML.equation(equation))
    assert tags == {"i", "sub"}
    # Without its escapes, the name holds none of LaTeX's special characters.
    inner = LATEX.name(name).removeprefix(r"\mathrm{").removesuffix("}")
    plain = re.sub(r"\\backslash\{\}|\\sim\{\}|\\hat\{\\ \}|\\[#$%&_{} ]", "", inner)
    assert not set(plain) & set("\\{}$%&#_^~")


def test_minor_terms_are_kept_apart_in_every_export(tmp_path):
    result = planted(RUN, {"u_t": {"u_xxx": -0.001, "u_xx": 0.25}})
    result.equations[0].minor = frozenset([Term.of(Variable("u", ("x",) * 3))])
    assert result.to_latex() == (
        r"u_{t} = 0.25\,u_{xx} \quad (\text{minor terms: } -0.001\,u_{xxx})"
    )
    assert "minor" in str(result) and len(result.to_sympy()[0].rhs.args) == 2
    result.to_netcdf(tmp_path / "result.nc")
    saved = storage.read(tmp_path / "result.nc").minor.sel(lhs="u_t")
    assert saved.to_series().to_dict() == {"u_xxx": True, "u_xx": False}
