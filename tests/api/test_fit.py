"""`fit`, with either estimator, against exact solutions."""

import json

import numpy as np
import pytest
import xarray as xr
from support.fields import burgers, field, waves, with_noise, with_outliers
from support.sampling import modes, scattered

import pdesift
from pdesift.cli.main import main

HEAT = modes(lambda k: -0.3 * k**2)


def gompertz(t, x):
    """u_t = 0.3 (u_xx - u_x**2/u) - 0.5 u log(u/2): the logarithm decays and diffuses."""
    return 2 * np.exp(0.4 * np.exp(-0.5 * t) * HEAT(t, x))


def on_grid(function, noise=0.02, seed=0):
    return with_noise(field(function), noise, seed)


def off_grid(function, noise=0.02, seed=0):
    return scattered(function, 400, noise, seed=seed)


EITHER = pytest.mark.parametrize("sampled", [on_grid, off_grid])


def assert_close(result, **truth):
    assert list(result.parameters) == list(truth)
    for name, parameter in result.parameters.items():
        assert abs(parameter.value - truth[name]) < 4 * parameter.stderr < 0.3 * abs(truth[name])


@EITHER
def test_parameters_that_enter_nonlinearly(sampled):
    result = pdesift.fit(sampled(gompertz), "u_t = D*(u_xx - u_x**2/u) - r*u*log(u/K)")
    assert result.status == "found"
    assert result.estimator == ("weak_form" if sampled is on_grid else "joint_fit")
    assert_close(result, D=0.3, r=0.5, K=2)
    assert result.equations[0].coefficients["u_x**2/u"] == -result.parameters["D"].value


@EITHER
def test_an_exponent_as_a_parameter(sampled):
    """u_t = -u**1.5 at each place."""
    data = sampled(lambda t, x: (t / 2 + 1 + 0.6 * np.sin(x / 2)) ** -2.0, 0.01)
    assert_close(pdesift.fit(data, "u_t = -k*u**m"), k=1, m=1.5)


@EITHER
def test_parameters_that_act_together_are_named(sampled):
    result = pdesift.fit(sampled(burgers), "u_t = k/c*u_xx - a*u*u_x")
    assert result.status == "ambiguous"
    assert {n: p.determined for n, p in result.parameters.items()} == {
        "k": False,
        "c": False,
        "a": True,
    }
    assert result.parameters["k"].correlations["c"] > 0.99
    assert any("does not determine k, c" in note for note in result.notes)
    equation = result.equations[0]
    assert abs(equation.coefficients["u_xx"] - 0.2) < 4 * equation.stderr["u_xx"] < 0.08


@EITHER
def test_a_wrong_equation_is_not_called_found(sampled):
    assert pdesift.fit(sampled(HEAT), "u_t = -k*u").status in ("approximate", "no_equation")
    assert pdesift.fit(sampled(HEAT), "u_t = -v*u_x").status == "no_equation"


@EITHER
def test_bounds_hold(sampled):
    result = pdesift.fit(sampled(HEAT), "u_t = D*u_xx", bounds={"D": (None, 0.25)})
    assert result.parameters["D"].value == pytest.approx(0.25)
    assert any("at its bound" in note for note in result.notes)


@EITHER
def test_stated_errors_set_the_standard_errors_and_the_verdict(sampled):
    data, noise = sampled(HEAT), 0.02 * float(field(HEAT).std())
    true, large, small = (pdesift.fit(data, "u_t = D*u_xx", errors=f * noise) for f in (1, 4, 0.05))
    assert (true.status, small.status) == ("found", "approximate")
    assert large.parameters["D"].stderr == pytest.approx(4 * true.parameters["D"].stderr, rel=0.3)


def test_errors_per_sensor_let_the_good_ones_count():
    exact, sizes = field(HEAT)[::2, 30:130:10], np.tile([0.005, 0.3], 5)
    data = exact + sizes * np.random.default_rng(0).normal(size=exact.shape)
    weighted, plain = (pdesift.fit(data, "u_t = D*u_xx", errors=e) for e in (sizes, 0.2))
    assert_close(weighted, D=0.3)
    assert weighted.parameters["D"].stderr < plain.parameters["D"].stderr / 4


@pytest.mark.parametrize("estimator", ["weak_form", "joint_fit"])
def test_a_parameter_shared_between_equations(estimator):
    right, left = modes(lambda k: -1.5j * k), modes(lambda k: 1.5j * k, phase=2)
    p, v = (on_grid(lambda t, x, s=s: right(t, x) + s * left(t, x), seed=s + 1) for s in (1, -1))
    data = xr.Dataset({"p": p, "v": v}).isel(t=slice(None, None, 3), x=slice(None, None, 3))
    assert_close(pdesift.fit(data, ["p_t = -c*v_x", "v_t = -c*p_x"], estimator=estimator), c=1.5)


def test_a_complex_field_with_outliers():
    data = with_outliers(with_noise(field(waves(lambda k: -0.5j * k**2 - 0.2)), 0.01))
    assert_close(pdesift.fit(data, "u_t = 1j*a*u_xx - g*u"), a=0.5, g=0.2)


@pytest.mark.parametrize(("sampled", "runs"), [(on_grid, 40), (off_grid, 12)])
def test_the_standard_errors_are_the_scatter_between_repeats(sampled, runs):
    fits = [pdesift.fit(sampled(burgers, 0.05, s), "u_t = D*u_xx - a*u*u_x") for s in range(runs)]
    scores = [
        (f.parameters[n].value - v) / f.parameters[n].stderr
        for f in fits
        for n, v in (("D", 0.2), ("a", 1))
    ]
    assert 0.65 < np.sqrt(np.mean(np.square(scores))) < 1.45


def test_units_follow_from_the_equation():
    data = on_grid(gompertz).assign_attrs(units="kg")
    data.t.attrs["units"], data.x.attrs["units"] = "h", "m"
    result = pdesift.fit(data, "u_t = D*(u_xx - u_x**2/u) - r*u*log(u/K)")
    assert [p.units for p in result.parameters.values()] == ["m^2 h^-1", "h^-1", "kg"]


def test_the_command_line_equals_the_api_and_its_result_opens_again(tmp_path, capsys):
    table, saved = tmp_path / "probes.csv", tmp_path / "result.nc"
    off_grid(HEAT).assign(sigma=0.02).to_csv(table, index=False)
    options = [
        "--errors",
        "sigma",
        "--start",
        "D=1",
        "--bounds",
        "D=0:",
        "--json",
        "-o",
        str(saved),
    ]
    assert main(["fit", str(table), "--equation", "u_t = D*u_xx", *options]) == 0
    printed = json.loads(capsys.readouterr().out)
    result = pdesift.fit(
        table, "u_t = D*u_xx", errors="sigma", start={"D": 1}, bounds={"D": (0, None)}
    )
    assert printed == result.to_dict() == pdesift.load(saved).to_dict()
    assert "Parameters" in str(result)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"start": {"E": 1}}, "E is no parameter"),
        ({"bounds": {"D": (1, 0)}}, "no room"),
        ({"start": [1]}, "dicts by name"),
        ({"bounds": {"D": 1}}, "two numbers"),
        ({"start": {"D": 2}, "bounds": {"D": (0, 1)}}, "within its bounds"),
        ({"estimator": "weak_form"}, "full grid"),
    ],
)
def test_bad_options_are_refused(options, cause):
    with pytest.raises(pdesift.InputError, match=cause):
        pdesift.fit(off_grid(HEAT), "u_t = D*u_xx", **options)


@pytest.mark.parametrize(
    ("equation", "cause"), [("u_t = D*uxx", "written u_xx"), ("u_t = 1j*D*u_xx", "real terms")]
)
def test_bad_equations_are_refused(equation, cause):
    with pytest.raises(pdesift.InputError, match=cause):
        pdesift.fit(off_grid(HEAT), equation)


@EITHER
@pytest.mark.parametrize("start", [{"K": -1, "D": 100}, {"K": 0}, {"K": 1e200, "r": 1e-9}])
def test_a_poor_start_does_not_get_the_equation_blamed(sampled, start):
    result = pdesift.fit(sampled(gompertz), "u_t = D*(u_xx - u_x**2/u) - r*u*log(u/K)", start=start)
    assert result.status == "found"
    assert_close(result, D=0.3, r=0.5, K=2)


def test_a_start_chooses_between_equal_fits():
    assert_close(pdesift.fit(on_grid(HEAT), "u_t = s**2*u_xx", start={"s": -1}), s=-(0.3**0.5))


def test_a_power_of_a_grid_that_noise_takes_below_zero():
    """u_t = -u**1.5 at each place."""
    data = on_grid(lambda t, x: (t / 2 + np.cosh(x / 2)) ** -2.0)[::4, ::4]
    assert data.min() < 0
    assert_close(pdesift.fit(data, "u_t = -k*u**m"), k=1, m=1.5)


def test_a_parameter_named_as_an_unused_variable_is_pointed_out():
    result = pdesift.fit(on_grid(HEAT).to_dataset().assign(D=7.0), "u_t = D*u_xx")
    assert any("D was fitted as a parameter" in note for note in result.notes)


def test_a_source_that_is_known_only_at_the_samples():
    def source(t, x):
        return np.sin(x) * (0.3 * np.cos(2 * t) - 2 * np.sin(2 * t))

    fields = {"u": lambda t, x: HEAT(t, x) + np.sin(x) * np.cos(2 * t), "f": source}
    result = pdesift.fit(scattered(fields, 300), "u_t = D*u_xx + a*f")
    assert result.status == "found"
    assert_close(result, D=0.3, a=1)


@pytest.mark.parametrize("kind", ["counts", "relative"])
def test_noise_that_grows_with_a_field_that_is_mostly_zero(kind):
    def drop(t, x):
        return 100 * np.exp(-(x**2) / (0.4 * (t + 0.35))) / np.sqrt(t + 0.35)

    exact, rng = (
        field(drop, np.linspace(0, 2, 6), np.linspace(-12, 12, 120)),
        np.random.default_rng(0),
    )
    values = rng.poisson(exact) if kind == "counts" else exact * rng.normal(1, 0.05, exact.shape)
    result = pdesift.fit(exact.copy(data=values), "u_t = D*u_xx")
    assert result.status == "found" and result.repaired_share["u"] < 0.01
    assert_close(result, D=0.1)
    assert any("grow with its level" in note for note in result.notes)
    assert pdesift.fit(exact.copy(data=values), "u_t = -k*u").status != "found"


@pytest.mark.parametrize("level", [0, 1e-9, 1e-6, 1e-3])
def test_parameters_that_act_together_are_open_however_precise_the_data(level):
    result = pdesift.fit(with_noise(field(burgers), level), "u_t = p*q*u_xx - a*u*u_x")
    assert result.status == "ambiguous"
    assert {n for n, parameter in result.parameters.items() if parameter.determined} == {"a"}
    assert result.equations[0].coefficients["u_xx"] == pytest.approx(0.2, rel=0.01)
