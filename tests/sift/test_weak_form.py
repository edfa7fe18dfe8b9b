import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from support.fields import burgers, field, with_noise

from pdesift.core.calculus import total_derivative
from pdesift.core.parsing import parse_term
from pdesift.core.search import Search
from pdesift.core.storage import read, write
from pdesift.sift.weak_form.boxes import valid_boxes
from pdesift.sift.weak_form.weak_library import WeakLibrary, fluxes
from pdesift.stages import build_library, regress


@pytest.mark.parametrize(
    "text",
    ["u**3", "x**2*u*u_x", "sin(2*u)*u_xx", "exp(-u**2)/x", "tanh(u)*log(3*u)", "sqrt(u)*tan(u_x)"],
)
def test_symbolic_derivatives_agree_with_sympy(text):
    x = sympy.Symbol("x")
    u = 2 + sympy.sin(x) / 3
    jets = {"u": u} | {"u_" + "x" * k: u.diff(x, k) for k in range(1, 5)}
    exact = sympy.sympify(text, {"x": x} | jets).diff(x, 2).subs(x, 0.7)
    values = {name: float(jet.subs(x, 0.7)) for name, jet in jets.items()} | {"x": 0.7}
    ours = total_derivative(parse_term(text), ("x", "x"), ("t", "x"))
    total = sum(c * term.evaluate(lambda v: values[str(v)]) for term, c in ours.items())
    assert total == pytest.approx(float(exact))


def test_fluxes_equal_the_sums_of_their_products():
    library = build_library([field(burgers).to_dataset()], Search(), "weak")
    column = dict(zip(fluxes(library.plans), library.columns.T, strict=True))
    sums = [flux for flux in column if len(flux.expansion) > 1 and flux.order == 2]
    assert len(sums) == 2
    for flux in sums:
        parts = sum(c * column[type(flux)(term)] for term, c in flux.expansion.items())
        assert np.abs(parts - column[flux]).max() < 1e-5 * np.abs(column[flux]).max()


def test_a_stored_library_gives_the_same_result(tmp_path):
    library = build_library([with_noise(field(burgers), 0.1).to_dataset()], Search(), "weak")
    write(library.to_dataset(), tmp_path / "library.nc")
    stored = regress(WeakLibrary.from_dataset(read(tmp_path / "library.nc")), "subsets")
    assert stored.to_dict() == regress(library, "subsets").to_dict()


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(0, 110), st.integers(0, 190)), min_size=1, max_size=3))
def test_boxes_avoid_holes_and_each_other_and_cover_most_of_the_rest(corners):
    missing = np.zeros((120, 200), bool)
    for row, column in corners:
        missing[row : row + 15, column : column + 15] = True
    uses = missing.astype(int)
    for box in valid_boxes(missing):
        uses[box] += 1
    assert uses.max() == 1
    assert uses.mean() > 0.8
