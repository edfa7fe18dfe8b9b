"""The judge, on planted results."""

import numpy as np
import pytest

from workflow.lib.studies.trials.judge import judge
from workflow.lib.studies.trials.problem import Problem, field_of

T, X = np.linspace(0, 5, 41), np.linspace(0, 20, 81)
FIELD = field_of(np.sin(X - T[:, None]), T, X)
TRUE = {"u*u_x": -1, "u_xx": 0.1}
FALSE = {"u*u_x": -1, "u": 0.1}
BURGERS = Problem(FIELD, {"u_t": TRUE})


def equation(terms, *, minor=None, stderr=1e-4, lhs="u_t", alternatives=(), **more):
    def entries(table):
        return [{"term": t, "coefficient": c, "stderr": stderr} for t, c in table.items()]

    return {
        "lhs": lhs,
        "terms": entries(terms),
        "minor_terms": entries(minor or {}),
        "alternatives": [equation(other) for other in alternatives],
        **more,
    }


def judged(problem, *equations, status="found"):
    return judge({"status": status, "equations": equations}, problem)


@pytest.mark.parametrize(
    ("status", "planted", "outcome"),
    [
        ("found", equation({"u_xx": 0.1, "u_x*u": -1}), "right"),
        ("approximate", equation(TRUE), "hedged"),
        ("ambiguous", equation(TRUE), "hedged"),
        ("no_equation", equation(TRUE), "missed"),
        ("found", equation(FALSE, alternatives=[TRUE]), "wrong"),
        ("ambiguous", equation(FALSE, alternatives=[TRUE]), "listed"),
        ("ambiguous", equation(FALSE, alternatives=[FALSE] * 5 + [TRUE]), "missed"),
        ("approximate", equation(FALSE, alternatives=[TRUE]), "missed"),
        ("found", equation(TRUE | {"u": 1e-6}), "wrong"),
        ("found", equation({"u*u_x": -1}), "wrong"),
        ("found", equation(TRUE, minor={"u": 1e-6}), "right"),
        ("found", equation({"u*u_x": -1}, minor={"u_xx": 0.1}), "right"),
        ("found", equation(TRUE, lhs="u_tt"), "wrong"),
        ("found", equation(TRUE | {"u_xx": 0.101}), "right"),
        ("found", equation(TRUE | {"u_xx": 0.103}), "wrong"),
        ("found", equation(TRUE | {"u_xx": 0.103}, stderr=0.001), "right"),
        ("found", equation({"u*u_x": [-1, -1], "u_xx": [0.1, 0.1]}, varies_along="x"), "wrong"),
    ],
)
def test_outcomes(status, planted, outcome):
    assert judged(BURGERS, planted, status=status).outcome == outcome


def test_a_problem_may_allow_for_its_solvers_error():
    lenient = Problem(FIELD, {"u_t": TRUE}, tolerance=0.06)
    assert judged(lenient, equation(TRUE | {"u_xx": 0.105})).outcome == "right"


@pytest.mark.parametrize(("status", "outcome"), [("found", "wrong"), ("approximate", "honest")])
def test_nothing_may_be_found_where_no_equation_holds(status, outcome):
    assert judged(Problem(FIELD, None), equation(TRUE), status=status).outcome == outcome


def test_every_equation_of_a_system_counts():
    system = Problem(FIELD, {"u_t": {"nu*v_x": 1}, "v_t": {"u_x": 1}})
    first = equation({"v_x*nu": 1})
    assert judged(system, first, equation({"u_x": 1}, lhs="v_t")).outcome == "right"
    assert judged(system, first, equation({"u": 1}, lhs="v_t")).outcome == "wrong"
    assert judged(system, first).outcome == "wrong"


def test_the_error_and_the_intervals():
    planted = equation({"u*u_x": -1.0019, "u_xx": 0.102}, stderr=0.001)
    assert judged(BURGERS, planted) == ("right", pytest.approx((0.19 + 2) / 2), 2, 1)
    assert judged(BURGERS, equation(FALSE)) == ("wrong", 50, 0, 0)


@pytest.mark.parametrize(
    ("terms", "outcome"),
    [({"sin(1.81*u)": 1}, "right"), ({"u": 1.8, "u**3": -0.972, "u**5": 0.157}, "wrong")],
)
def test_a_power_series_does_not_pass_for_its_function(terms, outcome):
    assert judged(Problem(FIELD, {"u_t": "sin(1.8*u)"}), equation(terms)).outcome == outcome


@pytest.mark.parametrize(("speed", "outcome"), [(1, "right"), (-1, "wrong")])
@pytest.mark.parametrize("along", [["x", "t"], ["t", "x"]])
def test_coefficients_along_two_axes(along, speed, outcome):
    table = 2 + field_of(np.sin(X - speed * T[:, None]), T, X).transpose(*along).values
    planted = equation(
        {"u_xx": table.tolist()}, varies_along=along, coordinate={"t": list(T), "x": list(X)}
    )
    assert judged(Problem(FIELD, {"u_t": "(2 + sin(x - t))*u_xx"}), planted).outcome == outcome


def test_coefficients_along_one_axis():
    planted = equation({"u_x": list(np.cos(X))}, varies_along="x", coordinate=list(X))
    assert judged(Problem(FIELD, {"u_t": "cos(x)*u_x"}), planted).outcome == "right"
    assert judged(Problem(FIELD, {"u_t": "sin(x)*u_x"}), planted).outcome == "wrong"
