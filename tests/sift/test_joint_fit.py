"""Few and scattered samples of exact solutions."""

import numpy as np
import pytest
from support.fields import BURGERS, burgers, coefficients, field, with_noise
from support.opening import open_runs
from support.sampling import modes, scattered

import pdesift
from pdesift.core import storage
from pdesift.core.search import Search
from pdesift.sift.joint_fit.discovering import _are_minor
from pdesift.stages import build_library, denoise, library_from_dataset, regress

DRIFT = modes(lambda k: -1j * k - 0.2 * k**2)


def assert_found(result, *tables, tolerance=0.1):
    assert (result.status, result.estimator) == ("found", "joint_fit")
    assert [coefficients(e) for e in result.equations] == [
        pytest.approx(table, rel=tolerance) for table in tables
    ]
    for equation, table in zip(result.equations, tables, strict=True):
        assert all(
            abs(equation.coefficients[t] - c) < 4 * equation.stderr[t] for t, c in table.items()
        )


@pytest.fixture(scope="module")
def with_outliers():
    return scattered(burgers, 1000, outliers=0.1)


def test_scattered_samples_with_outliers(with_outliers):
    result = pdesift.discover(with_outliers)
    assert_found(result, BURGERS)
    assert result.repaired_share["u"] == pytest.approx(0.1, abs=0.025)
    assert result.noise_level["u"] == pytest.approx(0.02, rel=0.2)


def test_repair_replaces_the_outliers_alone(with_outliers):
    cleaned, mask = pdesift.repair(with_outliers)
    exact = burgers(with_outliers.t.values, with_outliers.x.values)
    before, after = (abs(table.u - exact) / exact.std() for table in (with_outliers, cleaned))
    assert mask.u[before > 0.5].mean() > 0.97 and mask.u[before < 0.04].mean() < 0.01
    assert after[mask.u].median() < 0.02 and cleaned.u[~mask.u].equals(with_outliers.u[~mask.u])


@pytest.mark.parametrize("cut", [np.s_[::25], np.s_[:, 40:160:16]], ids=["frames", "sensors"])
def test_a_grid_that_is_short_on_one_axis(cut):
    assert_found(pdesift.discover(with_noise(field(burgers)[cut], 0.01)), BURGERS)


def test_a_grid_that_is_mostly_missing():
    data = with_noise(field(burgers), 0.02)
    assert_found(
        pdesift.discover(data.where(np.random.default_rng(0).random(data.shape) < 0.04)), BURGERS
    )


def test_units_origin_and_the_order_of_rows_do_not_matter():
    table = scattered(DRIFT, 300)
    other = table.assign(t=3600 * table.t + 1e9, x=1e-3 * table.x - 5, u=1e5 * table.u)[::-1]
    plain, scaled = (pdesift.discover(t).equations[0].coefficients for t in (table, other))
    assert scaled["u_x"] == pytest.approx(plain["u_x"] * 1e-3 / 3600, rel=1e-3)
    assert scaled["u_xx"] == pytest.approx(plain["u_xx"] * 1e-6 / 3600, rel=1e-3)


def test_a_second_time_derivative():
    wave = modes(lambda k: 1j * np.sqrt(2 * k**2 + 1))
    assert_found(pdesift.discover(scattered(wave, 500), lhs="u_tt"), {"u": -1, "u_xx": 2})


def test_two_fields():
    right, left = modes(lambda k: -1j * k), modes(lambda k: 1j * k, phase=2)
    fields = {
        "p": lambda *at: right(*at) + left(*at),
        "v": lambda *at: (right(*at) - left(*at)) / 2,
    }
    result = pdesift.discover(scattered(fields, 400), degree=1, order=2)
    assert_found(result, {"v_x": -2}, {"p_x": -0.5})


def test_two_runs_settle_what_one_mode_cannot():
    runs = [scattered(modes(lambda k: -0.2 * k**2, [k]), 150, seed=i) for i, k in enumerate((1, 2))]
    assert pdesift.discover(runs[0]).status == "ambiguous"
    assert_found(pdesift.discover(runs), {"u_xx": 0.2})


def test_two_space_dimensions():
    def puff(t, x, y):
        return np.exp(-((x - 0.5 * t) ** 2 + y**2) / (1 + 0.8 * t)) / (1 + 0.8 * t)

    table = scattered(puff, 1500, spans=((0, 1), (-2, 2), (-2, 2)))
    assert_found(
        pdesift.discover(table, degree=1, order=2), {"u_x": -0.5, "u_xx": 0.2, "u_yy": 0.2}
    )


def test_noise_has_no_equation():
    table = scattered(lambda t, x: np.random.default_rng(1).normal(size=len(t)), 300)
    (equation,) = pdesift.discover(table).equations
    assert equation.status == "no_equation" and not equation.alternatives


def test_a_missing_term_is_not_called_found():
    result = pdesift.discover(scattered(burgers, 600, noise=0.01), order=1)
    assert result.status in ("approximate", "no_equation")


def test_backward_diffusion_is_not_called_found():
    result = pdesift.discover(scattered(modes(lambda k: 0.2 * k**2), 400), terms=["u_xx", "u"])
    assert result.status == "approximate"
    assert coefficients(result.equations[0]) == pytest.approx({"u_xx": -0.2}, rel=0.05)


def test_the_stages_give_the_same_through_files(tmp_path):
    (run,) = open_runs(scattered(DRIFT, 200))
    library = build_library([denoise(run, "repair")], Search(degree=1), "auto")
    storage.write(library.to_dataset(), tmp_path / "library.nc")
    stored = library_from_dataset(storage.read(tmp_path / "library.nc"), "auto")
    assert regress(stored, "subsets").to_dict() == regress(library, "subsets").to_dict()


def test_the_check_tells_the_true_equation_from_a_false_one(tmp_path):
    result = pdesift.discover(scattered(DRIFT, 300))
    result.report(tmp_path / "report.html")
    assert result.check().status == "good"
    assert "Samples" in (tmp_path / "report.html").read_text().title()
    assert result.check(scattered(burgers, 300)).status == "poor"


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"method": "dlrsr"}, "only the method sift"), ({"vary": "x"}, "full grid")],
)
def test_what_needs_a_grid_says_so(options, cause):
    with pytest.raises(pdesift.InputError, match=cause):
        pdesift.discover(scattered(DRIFT, 100), **options)


def test_three_by_three_is_too_few():
    with pytest.raises(pdesift.InputError, match="too small for any answer"):
        pdesift.discover(field(burgers)[::40, ::70])


def test_terms_that_stand_in_for_each_other_are_not_both_minor():
    covariance = np.array([[1, 0, 0], [0, 1, -0.9999], [0, -0.9999, 1]])
    assert not _are_minor(np.array([500, 3, 3]), covariance, least=100).any()
    assert _are_minor(np.array([500, 3, 3]), np.eye(3), least=100).tolist() == [False, True, True]


def test_even_noise_is_not_taken_to_grow(with_outliers):
    assert "u_growing_noise" not in denoise(open_runs(with_outliers)[0], "repair")


def test_the_mesh_of_a_fourth_derivative_is_refined_only_while_the_fit_gains():
    samples = scattered(modes(lambda k: 0.5 * k**2 - 0.3 * k**4), 1500)
    result = pdesift.fit(samples, "u_t = a*u_xx + b*u_xxxx")
    assert result.status == "found" and max(result.diagnostics["cells"][0]) < 100
    assert result.parameters["b"].value == pytest.approx(-0.3, rel=0.05)
