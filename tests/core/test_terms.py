import json
import os
import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pdesift.core.errors import InputError
from pdesift.core.parsing import parse_term
from pdesift.core.result import Equation, Result
from pdesift.core.storage import atomic
from pdesift.core.terms import Variable

FACTORS = st.sampled_from(["u", "v", "x", "u_x", "u_xy", "v_t", "abs(u)", "sin(2*u)", "exp(-x**2)"])


@settings(max_examples=50, derandomize=True)
@given(st.lists(st.tuples(FACTORS, st.integers(-3, 3)), min_size=1, max_size=4))
def test_a_term_survives_printing_and_any_order_of_factors(powers):
    parts = [f"{factor}**{power}" for factor, power in powers]
    term = parse_term("*".join(parts))
    assert parse_term(str(term)) == term == parse_term(" * ".join(reversed(parts)))


def test_a_term_has_the_value_that_its_text_has_in_python():
    values = {"u": -0.5, "u_xy": 3.0, "x": 2.0}
    term = parse_term("abs(u)^3 * sin(pi*u/2) * u_yx / x")
    assert term.evaluate(lambda v: values[str(v)]) == pytest.approx(
        0.125 * np.sin(-np.pi / 4) * 1.5
    )


def test_names_need_not_be_identifiers():
    term = parse_term("T (K)*T (K)_lon_lon", ["T (K)"], ["time", "lon"])
    assert term.variables == {Variable("T (K)"), Variable("T (K)", ("lon", "lon"))}


@pytest.mark.parametrize(
    "text", ["", "2*u", "u+u_x", "q", "u_q", "sin(u", "u**99", "open('f')", "u/0"]
)
def test_bad_terms_are_refused(text):
    with pytest.raises(InputError, match="Cannot read the term"):
        parse_term(text)


@pytest.mark.parametrize("value", [0.5, 1 - 2j, np.array([1.0, 2.0]), np.array([1j, 2.0])], ids=str)
def test_a_result_survives_json(value):
    term, varying = parse_term("u*u_x"), {"varies_along": "x", "coordinate": np.arange(2.0)}
    equation = Equation(Variable("u", ("t",)), {term: value}, **(varying if np.ndim(value) else {}))
    record = json.loads(json.dumps(Result([equation], ["u"], ["t", "x"]).to_dict()))
    assert np.array_equal(Result.from_dict(record).equations[0].coefficients[term], value)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (tmp_path / "out").write_text("old")
    with pytest.raises(RuntimeError), atomic(tmp_path / "out") as draft:
        draft.write_text("half")
        raise RuntimeError
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_term_finds_its_entry_after_a_trip_to_another_process():
    """Hashes of text differ between processes, so a term must not carry its own along."""
    table = pickle.dumps({parse_term("u*u_x"): 1})
    program = (
        "import pickle, sys; from pdesift.core.parsing import parse_term; "
        "assert parse_term('u*u_x') in pickle.load(sys.stdin.buffer)"
    )
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    subprocess.run([sys.executable, "-c", program], input=table, env=environment, check=True)
