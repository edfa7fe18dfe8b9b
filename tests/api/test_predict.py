"""`predict` against exact solutions."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from support import exact_runs
from support.exact_runs import BURGERS, SCHRODINGER, line, run_of, waves
from support.planting import planted

import pdesift
from pdesift.models.definition import Varying
from pdesift.reading.notes import notes_of

HEAT = {"u_t": {"u_xx": 0.1}}
ROD = {"t": np.linspace(0, 1, 21), "x": np.linspace(0, 1, 41)}


def miss(predicted, run):
    assert dict(predicted.sizes) == dict(run.sizes)
    predicted = predicted.reindex_like(run.drop_vars("t"), "nearest", 1e-9)
    return max(
        float(abs(predicted[n] - run[n]).max(skipna=False) / run[n].std()) for n in predicted
    )


def from_first_frame(run, table, boundary="periodic"):
    return planted(run, table).predict(run.isel(t=0), t=run.t, boundary=boundary)


def heat_mode(shape, k):
    return lambda t, x: shape(k * np.pi * x) * np.exp(-0.1 * (k * np.pi) ** 2 * t)


def soliton(t, x):
    return 2 / np.cosh(x + 2 - 4 * t) ** 2


KDV = {"u_t": {"u*u_x": -6, "u_xxx": -1}}
CHANNEL = {"t": np.linspace(0, 1, 11), "x": np.linspace(-12, 12, 200, endpoint=False)}
CASES = {
    "burgers": (exact_runs.burgers(), {"u_t": BURGERS}, "periodic"),
    "complex": (exact_runs.schrodinger(), {"u_t": SCHRODINGER}, "periodic"),
    "advection": (
        run_of(line(), u=lambda t, x: np.exp(np.sin(x - t))),
        {"u_t": {"u_x": -1}},
        "periodic",
    ),
    "a repeated end": (
        exact_runs.burgers(line() | {"x": np.linspace(0, 2 * np.pi, 50)}),
        {"u_t": BURGERS},
        "periodic",
    ),
    "equal ends of a symmetric field": (
        run_of(ROD | {"x": np.arange(0.5, 20) / 20}, u=heat_mode(np.cos, 2)),
        HEAT,
        "periodic",
    ),
    "fixed": (
        run_of(ROD, u=lambda t, x: 3 + x + heat_mode(np.sin, 2)(t, x)),
        HEAT,
        "fixed",
    ),
    "no flux": (run_of(ROD, u=heat_mode(np.cos, 3)), HEAT, "no-flux"),
    "one of each": (run_of(ROD, u=heat_mode(np.sin, 1.5)), HEAT, (0, "no_flux")),
    "uneven places": (
        run_of(ROD | {"x": np.linspace(0, 1, 17) ** 1.5}, u=heat_mode(np.cos, 1)),
        HEAT,
        "no-flux",
    ),
    **{
        f"a soliton, {boundary}": (run_of(CHANNEL, u=soliton), KDV, boundary)
        for boundary in ("periodic", "fixed-value", "no-flux")
    },
    "a string at rest": (
        run_of(ROD, u=lambda t, x: np.sin(np.pi * x) * np.cos(2 * np.pi * t)),
        {"u_tt": {"u_xx": 4}},
        "fixed",
    ),
    "a beam at rest": (
        run_of(ROD, u=lambda t, x: np.sin(np.pi * x) * np.cos(0.5 * np.pi**2 * t)),
        {"u_tt": {"u_xxxx": -0.25}},
        "fixed",
    ),
    "a system": (
        run_of(line(), u=lambda t, x: np.cos(x - 2 * t), v=lambda t, x: 2 * np.cos(x - 2 * t)),
        {"u_t": {"v_x": -1}, "v_t": {"u_x": -4}},
        "periodic",
    ),
    "varying in time": (
        run_of(line(), u=lambda t, x: np.sin(x - t**2) * np.exp(-0.1 * t)),
        {"u_t": {"u_x": Varying("t", lambda t: -2 * t), "u_xx": 0.1}},
        "periodic",
    ),
    "varying in space": (
        run_of(ROD, u=lambda t, x: np.cos(x) * np.exp(-t * x)),
        {"u_t": {"u": Varying("x", lambda x: -x)}},
        "no-flux",
    ),
    "a channel": (
        run_of(
            ROD | {"x": np.arange(16) / 8, "y": np.linspace(0, 1, 13)},
            u=lambda t, x, y: heat_mode(np.sin, 1)(t, x - t) * heat_mode(np.cos, 1)(t, y),
        ),
        {"u_t": {"u_x": -1, "u_xx": 0.1, "u_yy": 0.1}},
        {"x": "periodic", "y": "no-flux"},
    ),
    "a cube": (
        run_of(
            {"t": np.linspace(0, 0.2, 3)} | dict.fromkeys("xyz", np.linspace(0, 1, 13)),
            u=lambda t, *xyz: np.prod([heat_mode(np.sin, 1)(t, x) for x in xyz], axis=0),
        ),
        {"u_t": {"u_xx": 0.1, "u_yy": 0.1, "u_zz": 0.1}},
        "fixed",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_exact_solutions_follow_from_their_first_frame(name):
    run, table, boundary = CASES[name]
    assert miss(from_first_frame(run, table, boundary), run) < 2e-3


@pytest.mark.parametrize("scale", [1e-9, 1e9])
def test_a_level_start_is_heated_from_an_edge_in_any_units(scale):
    from scipy.special import erfc

    start = xr.DataArray(np.zeros(101), {"x": np.linspace(0, 2, 101)})
    result = planted(run_of(ROD, u=np.add), HEAT)
    predicted = result.predict(start, t=[0, 1], boundary=(scale, "fixed")).u[-1] / scale
    np.testing.assert_allclose(predicted, erfc(start.x / np.sqrt(0.4)), atol=1e-3)


def test_a_shock_forms_and_moves_at_the_speed_that_conserves_the_field():
    ramp = run_of(
        {"t": [0.0, 1.4], "x": np.linspace(-1, 7, 201)}, u=lambda t, x: np.clip(1 - x, 0, 1)
    )
    u = from_first_frame(ramp, {"u_t": {"u*u_x": -1}}, "fixed").u[-1]
    away = u[abs(u.x - 1.2) > 0.05]
    np.testing.assert_allclose(away, away.x < 1.2, atol=0.01)


def test_a_rate_comes_from_its_variable_or_from_the_next_frames():
    run = run_of(line(), u=lambda t, x: np.sin(x - t), u_t=lambda t, x: -np.cos(x - t))
    result = planted(run[["u"]], {"u_tt": {"u_xx": 1}})
    assert miss(result.predict(run.isel(t=0), t=run.t), run) < 1e-3
    assert miss(result.predict(run.u), run) < 1e-3
    assert "at rest" in notes_of(result.predict(run.u[0], t=1))[0]


def test_edges_and_inputs_follow_a_run():
    plume = exact_runs.plume_run()
    result = planted(plume, exact_runs.ADVECTION_DIFFUSION)
    assert miss(result.predict(plume, boundary="measured"), plume) < 5e-3
    with pytest.raises(pdesift.InputError, match="data ends at 3"):
        result.predict(plume, t=4, boundary="measured")
    run = run_of(line(), u=lambda t, x: np.sin(x - 2 * t), q=lambda t, x: 2 * np.sin(x - 2 * t))
    predicted = planted(run, {"u_t": {"q_x": -1}}).predict(run)
    assert list(predicted) == ["u"] and miss(predicted, run) < 1e-3


def test_a_start_may_be_a_table_or_a_file_and_have_gaps(tmp_path):
    run = exact_runs.burgers()[["u"]].isel(t=slice(10, None, 7))
    result, frame = planted(run, {"u_t": BURGERS}), run.isel(t=0)
    table = frame.to_dataframe().reset_index()
    table[["x", "u"]].to_csv(tmp_path / "start.csv", index=False)
    frame.to_netcdf(tmp_path / "start.nc")
    np.savez(tmp_path / "start.npz", x=frame.x, u=frame.u)
    gappy = frame.where(np.arange(96) != 40)
    for start in (table, gappy, frame.u[::-1].rename(None), run.isel(t=[0]), *tmp_path.iterdir()):
        assert miss(result.predict(start, t=run.t.values), run) < 1e-3
    assert miss(result.predict(frame, t=run.t[3:]), run.isel(t=slice(3, None))) < 1e-3


def test_outliers_leave_a_measured_frame_but_point_sources_stay():
    run = exact_runs.burgers(line(places=256))
    result = planted(run, {"u_t": BURGERS})
    for seed in range(3):
        start = pdesift.corrupt(run, seed=seed, outliers=3, noise=0.01).isel(t=0)
        predicted = result.predict(start, t=run.t)
        assert (predicted.u - run.u).std() < 0.03 * run.u.std()
        assert "outliers" in notes_of(predicted)[0]
    sources = run.u[0] * 0 + (np.arange(256) % 50 == 10)
    np.testing.assert_array_equal(result.predict(sources, t=0.1, frames=2).u[0], sources)


def test_dates_keep_the_clock_of_a_loaded_result(tmp_path):
    run, table, _ = CASES["varying in time"]
    run = run.assign_coords(t=run.t.assign_attrs(units="s", start_date="2024-06-01T00:00:00"))
    planted(run, table).to_netcdf(tmp_path / "result.nc")
    dates = pd.Timestamp("2024-06-01") + pd.to_timedelta(run.t.values, "s").round("us")
    later = run.assign_coords(t=dates).isel(t=slice(30, None))
    result = pdesift.load(tmp_path / "result.nc")
    assert miss(result.predict(later.isel(t=0), t=later.t), later) < 1e-3
    assert result.check(later).status == "good"
    beyond = result.predict(later.isel(t=0), t="2024-06-01T00:00:03", frames=3)
    assert beyond.t[-1] == np.datetime64("2024-06-01T00:00:03")
    assert "known only for t from 0 to 2" in notes_of(beyond)[0]


@pytest.mark.parametrize("boundary", ["periodic", "no-flux"])
def test_a_solution_that_blows_up_ends_in_nan(boundary):
    run = run_of(line(), u=lambda t, x: 1 + 0 * x)
    result = planted(run, {"u_t": {"u**2": 1, "u_xx": 0.1}})
    predicted = result.predict(run.isel(t=0), t=[0.5, 0.9, 1.5], boundary=boundary)
    np.testing.assert_allclose(predicted.u[:, 0], [2, 10, np.nan], rtol=1e-3)
    assert "blows up" in notes_of(predicted)[-1]


WAVES = run_of(line(), u=lambda t, x: waves(lambda k: -0.1 * k**2)(t, x).real)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"boundary": "open"}, "choose periodic"),
        ({"boundary": ("periodic", "fixed")}, "both ends"),
        ({"boundary": {"y": "fixed"}}, "each of the axes x"),
        ({"t": None}, "how far"),
        ({"t": [1, 0.5]}, "ascend"),
        ({"t": -1}, "ascend"),
        ({"t": "soon"}, "Cannot read"),
        ({"t": "2024-01-01"}, "no date"),
        ({"frames": 1}, "at least 2"),
        ({"start": WAVES.isel(t=0).rename(x="depth")}, "same names"),
        ({"start": WAVES.isel(t=0) * np.nan}, "missing cells"),
        ({"start": WAVES.u.values[0]}, "does not name its axes"),
        ({"table": {"u_t": {"u_xx": -1}}}, "Ill-posed"),
        ({"table": {"u_t": {"u_txx": 1}}}, "itself unknown"),
    ],
)
def test_refusals_name_their_cause(change, cause):
    arguments = {"start": WAVES.isel(t=0), "t": 1, "table": HEAT} | change
    with pytest.raises(pdesift.InputError, match=cause):
        planted(WAVES, arguments.pop("table")).predict(**arguments)


def test_data_in_other_units_is_refused():
    def measured_in(length):
        units = {"t": "s", "x": length}
        return WAVES.assign_coords({d: WAVES[d].assign_attrs(units=u) for d, u in units.items()})

    result = planted(measured_in("m"), HEAT)
    assert result.check(measured_in("m").rename(t="time")).status == "good"
    for use in (result.check, result.predict):
        with pytest.raises(pdesift.InputError, match=r"needs it in cm\^2"):
            use(measured_in("cm"))
