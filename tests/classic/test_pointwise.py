import numpy as np
import pytest
from support.exact_runs import BURGERS, burgers, coefficients, line, run_of, schrodinger, waves

from pdesift.classic.pointwise import time_derivative
from pdesift.classic.pointwise_form.pointwise_library import PointwiseLibrary
from pdesift.core import storage
from pdesift.core.errors import InputError
from pdesift.core.search import Search
from pdesift.pipeline import Pipeline
from pdesift.stages import build_library, regress


def found(*runs, library=None, **search):
    return Pipeline("str", {"library": library or {}}).run(runs, Search(**search))[0]


@pytest.mark.parametrize(
    ("run", "degree", "order", "terms"),
    [(burgers, 3, 3, 16), (burgers, 2, 3, 12), (burgers, 5, 5, 36), (schrodinger, 3, 3, 40)],
)
def test_has_pde_finds_terms_but_stores_only_their_factors(run, degree, order, terms):
    library = build_library([run()], Search(degree=degree, order=order), "pointwise")
    assert len(library.plans[0].terms) == terms
    assert len(library.samples[0].factors) == order + 2


def test_survives_a_file_whatever_the_names(tmp_path):
    run = schrodinger().rename(u="<b>/ψ", t="time", x="depth")
    library = build_library([run], Search(degree=1), "pointwise")
    storage.write(library.to_dataset(), tmp_path / "library.nc")
    result = regress(
        PointwiseLibrary.from_dataset(storage.read(tmp_path / "library.nc")), "stridge"
    )
    assert result.to_dict() == regress(library, "stridge").to_dict()
    assert set(coefficients(result)) == {"<b>/ψ_depth", "<b>/ψ_depth_depth"}


def test_uneven_axes():
    rng = np.random.default_rng(0)
    grid = {dim: at + 0.4 * at[1] * rng.uniform(-1, 1, at.size) for dim, at in line().items()}
    assert coefficients(found(burgers(grid))) == pytest.approx(BURGERS, rel=1e-3)


@pytest.mark.parametrize("method", ["str", "dlrsr"])
def test_missing_cells_and_an_obstacle(method):
    run = burgers(line(80, 160))
    run.u.values[np.random.default_rng(0).random(run.u.shape) < 0.02] = np.nan
    run.u[:, 70:76] = np.nan
    assert coefficients(Pipeline(method).run([run], Search())[0]) == pytest.approx(
        BURGERS, rel=0.02
    )


def test_refuses_when_no_window_is_whole():
    run = burgers()
    run.u[:, ::4] = np.nan
    with pytest.raises(InputError, match="sift"):
        found(run)


def test_damped_wave_equation():
    u = waves(lambda k: -0.25 + 1j * np.sqrt(2 * k**2 - 0.25**2))
    result = found(run_of(line(), u=lambda t, x: u(t, x).real), lhs="u_tt")
    assert coefficients(result) == pytest.approx({"u_xx": 2, "u_t": -0.5}, rel=1e-4)


def test_coordinates_functions_and_inputs_as_factors():
    grid = {"t": np.linspace(0, 1, 40), "x": np.linspace(0, 2, 50)}
    run = run_of(
        grid, u=lambda t, x: np.exp(t * x**2 + np.sin(t) + t**2 * x), s=lambda t, x: 2 * t * x
    )
    run.s.attrs["role"] = "input"
    result = found(run, degree=2, order=1, extra=["x**2*u", "cos(t)*u", "u/x"])
    assert coefficients(result) == pytest.approx({"s*u": 1, "u*x**2": 1, "cos(t)*u": 1}, rel=1e-3)


def test_refuses_a_term_without_values():
    with pytest.raises(InputError, match=r"log\(u\) has no value"):
        found(burgers() - 5, extra=["log(u)"])


def test_a_measured_rate_replaces_the_derivative_and_needs_no_time_window():
    run = burgers()
    run["u_t"] = (2 * time_derivative(run, "u")).assign_attrs(role="rate")
    result = found(run.isel(t=[10, 30]))
    assert coefficients(result) == pytest.approx({"u*u_x": -2, "u_xx": 0.6}, rel=1e-3)


def test_time_derivative_is_exact_inside_and_nan_at_the_ends():
    run = run_of(line(), u=lambda t, x: np.exp(1j * (x - 3 * t)))
    rate = time_derivative(run, "u", time_width=4)
    np.testing.assert_allclose(rate[4:-4], -3j * run.u[4:-4], atol=1e-6)
    assert rate[:4].isnull().all() and rate[-4:].isnull().all()
    assert time_derivative(run, "u", time="finite_difference").notnull().all()


def test_two_solitons_on_different_grids_give_kdv_and_one_gives_advection():
    def soliton(speed, places):
        grid = {"t": np.linspace(0, 1, 50), "x": np.linspace(-10, 15, places)}
        return run_of(
            grid, u=lambda t, x: speed / 2 / np.cosh(speed**0.5 / 2 * (x - speed * t)) ** 2
        )

    slow, fast = soliton(1, 200), soliton(5, 300)
    assert coefficients(found(fast, degree=2, order=3)) == pytest.approx({"u_x": -5}, rel=1e-3)
    both = found(slow, fast, degree=2, order=3)
    assert coefficients(both) == pytest.approx({"u*u_x": -6, "u_xxx": -1}, rel=1e-2)


@pytest.mark.parametrize("library", [{}, {"points": 60, "times": 8}, {"max_rows": 2000}])
def test_two_fields_in_two_dimensions(library):
    def z(t, x, y):
        modes = [(1, 0), (0, 2), (1, 1), (2, -1), (-2, 1), (-1, -2), (2, 2), (0, -1), (3, 0)]
        return sum(np.exp(1j * (k * (x + 1) + m * y + t) - 0.2 * k * m * t) for k, m in modes)

    grid = {"t": np.linspace(0, 1, 24), "x": np.linspace(0, 4, 36), "y": np.linspace(0, 4, 40)}
    run = run_of(grid, u=lambda *p: z(*p).real, v=lambda *p: z(*p).imag)
    result = found(run, library=library, degree=1, order=2)
    assert coefficients(result, 0) == pytest.approx({"v": -1, "u_xy": 0.2}, rel=1e-4)
    assert coefficients(result, 1) == pytest.approx({"u": 1, "v_xy": 0.2}, rel=1e-4)
    assert any("max_rows" in note for note in result.notes) == ("max_rows" in library)


def test_three_dimensions():
    grid = {dim: np.linspace(0, 1, 16) for dim in "txyz"}
    run = run_of(grid, u=lambda t, x, y, z: np.sin((x - t) * (z + 2 * t) + y * (x - t) ** 2))
    result = found(run, degree=1, order=1)
    assert coefficients(result) == pytest.approx({"u_x": -1, "u_z": 2}, rel=1e-3)


def test_ten_rows_are_enough_on_exact_data():
    library = build_library([burgers()], Search(order=3), "pointwise", rows=10)
    assert {f.size for f in library.samples[0].factors.values()} == {10}
    assert coefficients(regress(library, "stridge")) == pytest.approx(BURGERS, rel=1e-3)


@pytest.mark.parametrize(
    ("library", "message"),
    [
        ({"space": "magic"}, "choose polynomial"),
        ({"space_degree": 2}, "no derivative 3"),
        ({"space_degree": 8, "space_width": 2}, "`space_width` from 4"),
        ({"time_width": 40}, "too few"),
        ({"time_width": 2.5}, "whole number"),
        ({"rows": 10, "points": 5}, "not by both"),
        ({"points": 0}, "points"),
    ],
)
def test_refuses_bad_settings(library, message):
    with pytest.raises(InputError, match=message):
        found(burgers(), library=library)
