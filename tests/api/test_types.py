"""What a user's editor and type checker see."""

import pytest
from support.fields import burgers, field

import pdesift

SCRIPT = """import pdesift
print(pdesift.discover("a.nc", lhs="u_tt", var="u").equations[0].coefficients["u_xx"])
print(pdesift.fit("a.nc", "u_t = k*u").parameters["k"].value)
pdesift.discover("a.nc", methd="x")
pdesift.discover("a.nc").nonsense
pdesift.discovr
"""


def test_mypy_rejects_just_the_mistakes(tmp_path):
    api = pytest.importorskip("mypy.api")
    (tmp_path / "script.py").write_text(SCRIPT)
    options = ["--follow-imports=silent", "--cache-dir", str(tmp_path / "cache")]
    lines = api.run([str(tmp_path / "script.py"), *options])[0].splitlines()
    assert {line.split(":")[1] for line in lines if ": error:" in line} == {"4", "5", "6"}


def test_a_coefficient_is_found_by_its_text_in_any_order():
    data = field(burgers).assign_attrs(units="m/s")
    (equation,) = pdesift.discover(data).equations
    for table in (equation.coefficients, equation.stderr, equation.units):
        assert table["u_x * u"] == table["u*u_x"] and "u_xx" in table
        assert "u_xxx" not in table and table.get("no term") is None
        with pytest.raises(KeyError):
            table["u**2"]
    assert equation.coefficients["u_xx"] == pytest.approx(0.2)


def test_every_public_name_loads():
    assert all(getattr(pdesift, name).__name__ == name for name in pdesift.__all__)
