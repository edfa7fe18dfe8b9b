import numpy as np
import pytest

from pdesift.core.parsing import parse_term
from pdesift.core.result import Equation, Result
from pdesift.core.terms import Variable
from pdesift.models.definition import load_model
from workflow.lib.scoring import score

BURGERS = load_model("burgers")
PARAMETRIC = load_model("parametric_burgers")


def found(terms, **details):
    coefficients = {parse_term(term): c for term, c in terms.items()}
    return Result([Equation(Variable("u", ("t",)), coefficients, **details)], ["u"], ["t", "x"])


def test_gives_the_error_that_the_paper_prints_for_its_own_coefficients():
    scored = score(found({"u_x*u": -0.956320, "u_xx": 0.101799}), BURGERS)
    assert scored.right_terms
    assert scored[1:3] == pytest.approx((3.084, 1.285), abs=1e-3)


def test_complex_errors_count_by_their_modulus():
    scored = score(found({"u_xx": 0.003 + 0.504j, "abs(u)**2*u": 1j}), load_model("nls"))
    assert scored.error_percent == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("result", "error"),
    [
        (found({"u*u_x": -1}), 50),
        (found({"u*u_x": -1, "u_xx": 0.1, "u": 1e-9}), 0),
        (found({"u*u_x": -1, "u_xx": 0.1}, status="no_equation"), 0),
        (Result([], ["u"], ["t", "x"]), 100),
    ],
    ids=["missed term", "extra term", "rejected by the method", "no equation"],
)
def test_only_exactly_the_true_terms_are_right(result, error):
    assert score(result, BURGERS)[:2] == (False, error)


def test_a_table_serves_as_the_truth():
    assert score(found({"u_xx": 0.11}), {"u_t": {"u_xx": 0.1}})[:2] == (True, pytest.approx(10))


def test_varying_coefficients_are_scored_where_they_were_reported():
    t = np.linspace(1, 9, 50)
    true = {"u*u_x": -1 - np.sin(t) / 4, "u_xx": np.full(50, 0.1)}
    along = {"varies_along": "t", "coordinate": t}
    scored = score(found({term: 1.02 * c for term, c in true.items()}, **along), PARAMETRIC)
    assert scored.right_terms
    assert (scored.error_percent, scored.axis_share) == pytest.approx((2, 0.8))

    spurious = score(found(true | {"u": np.abs(true["u*u_x"]) + 0.1}, **along), PARAMETRIC)
    assert spurious[:2] == (False, pytest.approx(100))


def test_constant_coefficients_are_wrong_for_a_varying_equation():
    assert not score(found({"u*u_x": -1, "u_xx": 0.1}), PARAMETRIC).right_terms
