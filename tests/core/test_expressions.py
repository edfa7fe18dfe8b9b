import math

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from pdesift.core.calculus import derivative_by
from pdesift.core.errors import InputError
from pdesift.core.formulas import Formulas
from pdesift.core.parsing import Parser, parse_term
from pdesift.core.terms import Variable, evaluate_sum, write_sum

VALUES = {"u": 0.7, "u_x": 0.4, "u_xx": 1.3, "x": 1.9, "D": 0.6, "K": 2.1}
TEXTS = st.recursive(
    st.sampled_from([*VALUES, "2", "0.25", "1e-3"]),
    lambda inner: st.one_of(
        st.builds("({} {} {})".format, inner, st.sampled_from("+-*/"), inner),
        st.builds("{}({})".format, st.sampled_from(["sin", "exp", "tanh", "-"]), inner),
        st.builds("({})**{}".format, inner, st.sampled_from(["2", "-1", "-2"])),
        st.builds("abs({})**{}".format, inner, st.sampled_from(["1.5", "-0.5", "D"])),
    ),
    max_leaves=6,
)
QUICK = settings(max_examples=150, derandomize=True, deadline=None)


def parsed(text):
    return Parser(text, ["u"], ["t", "x"], "equation").whole()


def value(terms, **changed):
    return evaluate_sum(terms, lambda variable: (VALUES | changed)[str(variable)])


def in_python(text):
    try:
        return eval(text, vars(math) | VALUES)  # Only the texts above.
    except ArithmeticError:
        assume(False)


@QUICK
@given(TEXTS)
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_an_expression_has_pythons_value_and_survives_printing(text):
    expected = in_python(text)
    assume(1e-6 < abs(expected) < 1e6)
    try:
        terms = parsed(text)
    except InputError:
        assume(False)
    assert value(terms) == pytest.approx(expected, rel=1e-7)
    assert parsed(write_sum(terms)) == terms
    slope = (value(terms, u=0.7 + 1e-6) - value(terms, u=0.7 - 1e-6)) / 2e-6
    assert value(derivative_by(terms, Variable("u"))) == pytest.approx(slope, rel=1e-4, abs=1e-3)


@QUICK
@given(
    st.text(max_size=30)
    | st.lists(st.sampled_from([*"uxD_()+-*/^.90e=j ", "sin(", "d_x("])).map("".join)
)
def test_any_text_gives_an_equation_or_a_refusal(text):
    try:
        assert Formulas.parse(f"u_t = {text}", ["u"], ["t", "x"]).parameters
    except InputError as error:
        assert str(error).endswith(".")


def test_derivatives_of_products_are_multiplied_out():
    assert parsed("d_x(D*u*u_x)") == parsed("D*u_x**2 + D*u*u_xx")
    assert parsed("laplacian(u**2)") == parsed("2*u_x**2 + 2*u*u_xx")


@pytest.mark.parametrize("text", ["u/(0.5+u)", "u_x/x", "sin(1.8*u)", "1/x**2", "u**1.5*u_xx"])
def test_terms_are_written_as_the_interface_has_them(text):
    assert str(parse_term(text)) == text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("heat_t = D*haet_xx", "misspelt"),
        ("heat_t = D*v_xx", "v is no field"),
        ("heat_t = D*heat_yy", "axis that the data lacks"),
        ("heat_t = D*erf(heat)", "no known function"),
        ("heat_t = D*__import__('os')", "no known function"),
        ("heat_x = D*heat", "left-hand side"),
        ("D*heat_xx", "no '='"),
        ("heat_t = heat_xx", "0 parameters"),
        ("heat_t = D*" + "(" * 30 + "heat" + ")" * 30, "nested"),
        ("heat_t = D" + "*heat/heat" * 200, "longer than"),
        ("heat_t = (D+a+b+c+x+heat)**12", "terms"),
        ("heat_t = D*9**9**9", "powers go up to"),
    ],
)
def test_a_bad_equation_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        Formulas.parse(text, ["heat"], ["t", "x"])


def test_a_parameter_may_have_an_axis_in_its_name():
    formulas = Formulas.parse("u_t = D_xx*u_xx - v_x*u_x", ["u"], ["t", "x"])
    assert [p.name for p in formulas.parameters] == ["D_xx", "v_x"]
