"""What sift says when the data cannot decide, and what must not change its answer."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.ndimage import gaussian_filter
from support.fields import (
    BURGERS,
    T,
    X,
    burgers,
    coefficients,
    field,
    real,
    waves,
    with_noise,
    with_outliers,
)

import pdesift
from pdesift.core.search import Search
from pdesift.pipeline import Pipeline

SMALL = field(burgers, T[::2], X[::2])


def sift(data, **search):
    """Without the search for other kinds of equation that `discover` adds."""
    pipeline = Pipeline("sift")
    return pipeline.solve(pipeline.clean([data.to_dataset()]), Search(**search))


def noise(width, seed=0):
    values = gaussian_filter(np.random.default_rng(seed).normal(size=(len(T), len(X))), width)
    return field(lambda t, x: values / values.std())


@pytest.mark.parametrize("lhs", ["u_t", "u_tt"])
@pytest.mark.parametrize("width", [0, 1, 4, 10, (0, 5), (5, 0)], ids=str)
def test_noise_has_no_equation(width, lhs):
    result = sift(noise(width), lhs=lhs)
    assert result.status == "no_equation"
    assert result.equations[0].coefficients


def test_no_wider_search_finds_an_equation_in_noise():
    result = pdesift.discover(noise(0))
    assert result.status == "no_equation" and "None did better" in result.notes[-1]


@pytest.mark.parametrize("level", [0, 0.01])
def test_one_soliton_is_advection_and_kdv_fits_too(level):
    soliton = field(lambda t, x: 1 / np.cosh((x - 2 * t + 1) / np.sqrt(2)) ** 2)
    result = pdesift.discover(with_noise(soliton, level))
    assert coefficients(result.equations[0]) == pytest.approx({"u_x": -2}, rel=1e-3)
    assert {"u*u_x", "u_xxx"} in [set(coefficients(e)) for e in result.equations[0].alternatives]
    assert result.status == "ambiguous"
    assert any("cannot decide" in note for note in result.notes)


@pytest.mark.parametrize("level", [0, 0.02])
def test_a_missing_term_is_not_papered_over(level):
    result = sift(with_noise(field(burgers), level), order=1)
    assert result.status == ("approximate" if level else "no_equation")
    assert any("may lack a term" in note for note in result.notes)


@pytest.mark.parametrize("seed", range(3))
def test_correlated_noise_is_recognised(seed):
    clean = field(burgers)
    result = pdesift.discover(clean + 0.02 * float(clean.std()) * noise(1.5, seed))
    assert result.status == "found"
    (equation,) = result.equations
    assert set(coefficients(equation)) == set(BURGERS)
    for term, value in equation.coefficients.items():
        assert abs(value - BURGERS[str(term)]) < 3 * equation.stderr[term] < 0.1
    assert result.noise_level["u"] == pytest.approx(0.02, rel=0.5)


def test_noise_level_and_repaired_share():
    result = pdesift.discover(with_outliers(with_noise(field(burgers), 0.02), seed=1))
    assert result.noise_level["u"] == pytest.approx(0.02, rel=0.2)
    assert result.repaired_share["u"] == pytest.approx(0.1, abs=0.01)
    assert result.equations[0].explained > 0.99


def test_95_percent_intervals_cover_the_truth():
    covered = []
    for seed in range(60):
        (equation,) = pdesift.discover(with_noise(SMALL, 0.05, seed)).equations
        covered += [
            abs(equation.coefficients[term] - BURGERS.get(str(term), 0)) < 1.96 * error
            for term, error in equation.stderr.items()
        ]
    assert 0.88 <= np.mean(covered) <= 0.99


@settings(max_examples=12, deadline=None, derandomize=True)
@given(powers=st.tuples(*[st.integers(-9, 9)] * 3), origin=st.floats(-1e4, 1e4), swap=st.booleans())
def test_units_origin_and_axis_order_change_only_the_units(powers, origin, swap):
    data = with_outliers(with_noise(SMALL, 0.01), seed=2)
    size, length, duration = 10.0 ** np.array(powers)
    other = (size * data).assign_coords(
        x=(data.x + origin) * length, t=(data.t - origin) * duration
    )
    plain = coefficients(pdesift.discover(data).equations[0])
    expected = {
        "u*u_x": plain["u*u_x"] * length / duration / size,
        "u_xx": plain["u_xx"] * length**2 / duration,
    }
    found = coefficients(pdesift.discover(other.T if swap else other).equations[0])
    assert found == pytest.approx(expected, rel=1e-5, abs=0)


def test_a_term_that_is_undefined_is_refused():
    with pytest.raises(pdesift.InputError, match=r"log\(u\) is undefined"):
        pdesift.discover(SMALL, extra=["log(u)"])


@pytest.mark.parametrize("seed", range(3))
def test_with_half_the_cells_wrong_it_is_right_or_says_so(seed):
    data = with_outliers(field(burgers), size=10, share=0.5, seed=seed)
    result = sift(data)
    assert result.status == "no_equation" or set(coefficients(result.equations[0])) == set(BURGERS)


def test_the_fit_drops_at_the_true_size_and_then_levels_off():
    curve = pdesift.discover(with_noise(field(burgers), 0.002)).equations[0].residual_by_size
    assert curve[1] > 10 * curve[2]
    assert 0.7 * curve[2] < curve[5] <= curve[2]


def test_backward_diffusion_is_at_best_approximate():
    result = pdesift.discover(field(real(waves(lambda k: 0.1 * k**2))))
    assert coefficients(result.equations[0]) == pytest.approx({"u_xx": -0.1}, rel=1e-3)
    assert result.status == "approximate" and any("ill-posed" in note for note in result.notes)


def test_a_front_of_one_shape_may_be_reaction_and_diffusion():
    """Nagumo's front, which solves u_t = u_xx + u (1 - u) (u + 1/2) exactly."""
    front = field(lambda t, x: 1 / (1 + np.exp((x - np.sqrt(2) * t) / np.sqrt(2))))
    result = sift(with_noise(front, 0.01))
    assert coefficients(result.equations[0]) == pytest.approx({"u_x": -np.sqrt(2)}, rel=0.01)
    assert result.status == "ambiguous"


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("level", [0.2, 1])
def test_a_shock_in_noise_gets_no_viscosity(seed, level):
    shock = pdesift.corrupt(pdesift.simulate("inviscid_burgers"), noise=level, seed=seed)
    assert list(map(str, pdesift.discover(shock).equations[0].major)) == ["u*u_x"]


def test_an_equation_that_fails_to_predict_its_own_data_is_approximate():
    result = pdesift.discover(SMALL)
    result.equations[0].coefficients[next(iter(result.equations[0].coefficients))] *= 5
    assert result.check(SMALL).status == "poor" and result.status == "found"
    assert result.check().status == "poor" and result.status == "approximate"


def test_fit_has_the_same_verdict():
    forward, backward = (field(real(waves(lambda k, d=d: -d * k**2))) for d in (0.1, -0.1))
    assert pdesift.fit(with_noise(forward, 0.01), "u_t = D*u_xx").status == "found"
    ill_posed = pdesift.fit(backward, "u_t = D*u_xx")
    assert ill_posed.status == "approximate" and any("ill-posed" in n for n in ill_posed.notes)


def test_the_papers_methods_get_the_same_verdict():
    assert pdesift.discover(field(burgers), "str").status == "found"
    weakly_damped = field(real(waves(lambda k: -2j * k - 0.01 * k**2)))
    result = pdesift.discover(weakly_damped, "str", settings={"regress": {"penalty": 10}})
    assert list(map(str, result.equations[0].coefficients)) == ["u_x"]
    assert result.status == "approximate" and any("u_x, u_xx fit" in n for n in result.notes)


@pytest.mark.parametrize(("factor", "status"), [(-0.05, "approximate"), (0.5j, "found")])
def test_a_complex_equation_must_be_well_posed_too(factor, status):
    result = pdesift.discover(with_noise(field(waves(lambda k: -factor * k**2)), 0.01))
    assert coefficients(result.equations[0]) == pytest.approx({"u_xx": factor}, rel=0.02)
    assert result.status == status
