"""The check, predictions and the report, for planted equations with exact solutions."""

import numpy as np
import pytest
import xarray as xr
from support.curved import on_a_sphere, radial, viscous

import pdesift
from pdesift.api.discovery import Discovery
from pdesift.cli.main import main
from pdesift.core.errors import InputError
from pdesift.core.parsing import parse_term
from pdesift.core.result import ByTerm, Equation
from pdesift.core.terms import Variable
from pdesift.dynamics.prediction import from_start

T, X = np.linspace(0, 1, 41), np.linspace(0, 2 * np.pi, 48, endpoint=False)


def planted(terms, dims=("t", "x"), **grid):
    along, points = (tuple(grid), grid) if len(grid) > 1 else next(iter(grid.items()), (None, None))
    coefficients = ByTerm({parse_term(text): value for text, value in terms.items()})
    errors = ByTerm({term: 0.01 * np.abs(value) for term, value in coefficients.items()})
    equation = Equation(Variable("u", ("t",)), coefficients, errors, ByTerm(), along, points)
    return Discovery([equation], ["u"], list(dims), "sift")


def in_space_and_time(scale=1.0):
    """u = exp(t^2 sin x) solves u_t = 0.1 u_xx + c(x, t) u."""
    x, t = np.meshgrid(X, T, indexing="ij")
    c = 2 * t * np.sin(x) - 0.1 * (t**4 * np.cos(x) ** 2 - t**2 * np.sin(x))
    data = xr.DataArray(np.exp(t**2 * np.sin(x)), {"x": X, "t": T}, name="u").T
    return planted({"u_xx": np.full(c.shape, 0.1), "u": scale * c}, x=X, t=T), data


def on_a_plane(scale=1.0):
    """u = exp(t c(x, y)) solves u_t = c(x, y) u."""
    c, y = np.sin(X)[:, None] * np.cos(2 * X[::2]), X[::2] / 2
    data = xr.DataArray(np.exp(T[:, None, None] * c), {"t": T, "x": X, "y": y}, name="u")
    return planted({"u": scale * c.T}, ("t", "x", "y"), y=y, x=X), data


def with_the_field(scale=1.0):
    """u = log(w) solves u_t = u_xx + u_x^2 + c(u), if w_t = w_xx + 1 and c(u) = exp(-u)."""
    w = 2 + T[:, None] + np.exp(-T[:, None]) * np.sin(X)
    u, ones = np.linspace(-0.1, 1.3, 30), np.ones(30)
    result = planted({"u_xx": ones, "u_x**2": ones, "1": scale * np.exp(-u)}, u=u)
    return result, xr.DataArray(np.log(w), {"t": T, "x": X}, name="u")


def with_a_function(scale=1.0):
    return planted({"u_xx": 1.0, "u_x**2": 1.0, "exp(-u)": scale}), with_the_field()[1]


@pytest.mark.parametrize("case", [in_space_and_time, on_a_plane, with_the_field, with_a_function])
def test_the_true_equation_predicts_and_a_wrong_one_does_not(case):
    result, data = case()
    assert abs(result.predict(data.isel(t=0), T).u - data).max() < 1e-3
    assert result.check(data).status == "good"
    assert case(2.0)[0].check(data).status == "poor"


@pytest.mark.parametrize(
    ("case", "labels"),
    [
        (in_space_and_time, ("x", "t")),
        (on_a_plane, ("x", "y")),
        (with_the_field, ("u", "coefficient")),
    ],
)
def test_the_report_draws_only_what_varies(case, labels):
    result, data = case()
    figures = result.with_data(data).figures()
    drawn = [axes for axes in figures["coefficients_u"].axes if axes.get_title()]
    assert (drawn[0].get_xlabel(), drawn[0].get_ylabel()) == labels
    assert len(drawn) == len(result.equations[0].grid)
    assert "parts" not in figures and "dispersion_x" not in figures


def test_a_field_beyond_its_coefficients_is_pointed_out():
    result, data = with_the_field()
    assert "known only for u" in result.predict(data.isel(t=0) + 1, T).attrs["notes"]
    assert "known only for u" in result.check(data + 1).message
    assert "known only" not in result.check(data).message


def test_varying_coefficients_are_checked_on_samples():
    result, data = in_space_and_time()
    samples = data.to_dataframe().reset_index().sample(400, random_state=0)
    assert result.check(samples).runs[0].measures["sample_error"] < 0.05


@pytest.fixture(scope="module")
def sweep():
    return pdesift.discover([viscous(nu) for nu in (0.05, 0.1, 0.2)])


def test_a_new_run_brings_its_own_scalar(sweep):
    run = viscous(0.4)
    assert sweep.check().status == sweep.check(run).status == "good"
    assert sweep.check(run.to_dataframe().reset_index()).status == "good"
    assert sweep.check(run, scalars={"nu": 0.05}).status == "poor"
    for start, options in ((run, {}), (run.isel(t=0), {}), (run.u[0], {"scalars": {"nu": 0.4}})):
        predicted = sweep.predict(start, run.t.values, **options)
        assert abs(predicted.u - run.u).max() < 1e-3 and predicted.nu == 0.4
    with pytest.raises(InputError, match="no scalar mu"):
        sweep.check(run, scalars={"mu": 1})


def test_the_command_line_states_a_scalar(sweep, tmp_path, capsys):
    run, result, start, out = viscous(0.4), *(tmp_path / n for n in ("r.json", "s.nc", "o.nc"))
    sweep.to_json(result)
    run.u.isel(t=0).to_netcdf(start)
    command = ["predict", str(result), str(start), "--until", "2", "-o", str(out)]
    assert main(command) == 2 and "--scalars nu=VALUE" in capsys.readouterr().err
    assert main([*command, "--scalars", "nu=0.4"]) == 0
    assert abs(xr.load_dataset(out).u[-1] - run.u[-1]).max() < 1e-3


@pytest.mark.parametrize(("kind", "root"), [("cylindrical", 7.0155867), ("spherical", 7.7252518)])
@pytest.mark.parametrize("first", [0, 1])
def test_a_prediction_passes_through_the_centre(kind, root, first, tmp_path):
    pdesift.discover(radial(kind), geometry=kind).to_json(tmp_path / "result.json")
    result = pdesift.load(tmp_path / "result.json")
    # This mode has no slope at r = 4.
    exact = radial(kind, waves=((root / 4, 1.0),))[:, first:]
    assert abs(result.predict(exact[0], exact.t.values, "no-flux").u - exact).max() < 1e-3
    assert result.check(radial(kind)).status == "good"
    with pytest.raises(InputError, match="cannot be periodic"):
        result.predict(exact[0], 1)
    with pytest.raises(InputError, match=f"geometry {kind}"):
        result.check(exact, geometry="flat")


def test_the_globe_is_checked_predicted_and_cut_into_parts():
    result = pdesift.discover(on_a_sphere(np.arange(40.0, 70), np.arange(0.0, 64, 2)), radius=1)
    exact = on_a_sphere(np.arange(-90.0, 91, 5), np.arange(0.0, 360, 7.5), ((6, 4), (7, 5)))
    assert result.check(exact).status == "good"
    predicted = result.predict(exact[0], exact.t.values, {"lat": "no-flux", "lon": "periodic"}).u
    assert abs(predicted - exact).max() < 2e-3 and predicted.lat.max() == 85
    north_up = result.figures()["data_u"].axes[0]
    assert (north_up.get_xlabel()[:3], north_up.get_ylabel()[:3]) == ("lon", "lat")
    parts = result._evidence()[-1].by_part
    values = [part["laplacian(u)"].value for part in parts.values()]
    assert len(values) > 1 and np.allclose(values, 0.001, 0.02)


@pytest.mark.parametrize("terms", [{"u_x": -1.0}, {"u_xxx": -1.0, "u*u_x": -1.0}])
def test_an_endless_prediction_is_refused(terms, monkeypatch):
    monkeypatch.setattr(from_start, "WORK", 2e7)
    with pytest.raises(InputError, match="too many steps"):
        planted(terms).predict(xr.DataArray(np.sin(X), {"x": X}, name="u"), 1e9)
