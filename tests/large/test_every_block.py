"""`discover` and `fit` on data that is too large to load."""

import json

import numpy as np
import pytest
import xarray as xr
from distributed import Client, get_task_stream
from support.fields import coefficients, with_noise, with_outliers
from support.long_fields import DRIFT, pulses, ripples, watched
from support.saving import arrays, save_hdf5

import pdesift
from pdesift.cli.main import main
from pdesift.core.result import Result
from pdesift.core.search import Search
from pdesift.pipeline import Pipeline
from pdesift.reading import limits
from pdesift.reading.to_runs import as_runs

NOISY = with_noise(ripples(), 0.1)


def assert_found(result, table, tolerance):
    assert result.status == "found"
    assert coefficients(result.equations[0]) == pytest.approx(table, rel=tolerance)


@pytest.mark.parametrize("most", [100_000, NOISY.size], ids=["in blocks", "in memory"])
@pytest.mark.parametrize("place", [0.5, 28.3, 99.6, 151.0, 199.0])
def test_a_small_feature_is_found_wherever_it_lies(place, most, monkeypatch):
    monkeypatch.setattr(limits, "MAX_VALUES", most)
    noise = np.random.default_rng(0).normal(0, 0.005, NOISY.shape)
    assert_found(pdesift.discover(with_outliers(pulses(place) + noise, share=0.02)), DRIFT, 0.02)


def test_all_blocks_make_the_coefficients_more_precise():
    (whole,) = pdesift.discover(NOISY).equations
    (loaded,) = Pipeline("sift").run(as_runs(NOISY), Search())[0].equations
    for term, value in DRIFT.items():
        assert whole.coefficients[term] == pytest.approx(value, abs=4 * whole.stderr[term])
        assert whole.stderr[term] < 0.6 * loaded.stderr[term]


@pytest.mark.parametrize("start", [31, 88, 140])
def test_other_physics_in_one_stretch_is_noticed(start):
    inside = (NOISY.x > start) & (NOISY.x < start + 8)
    result = pdesift.discover(with_noise(ripples().where(~inside, ripples(drift=-0.4)), 0.02))
    assert result.status != "found" or np.ptp(result.equations[0].coefficients["u_x"]) > 0.7


def test_a_complex_field():
    result = pdesift.discover(with_outliers(ripples(diffusion=0.02 + 0.1j)))
    assert_found(result, DRIFT | {"u_xx": 0.02 + 0.1j}, 1e-3)


def test_fit():
    result = pdesift.fit(NOISY, "u_t = D*u_xx - u_x/s")
    assert result.status == "found" and any("come from all" in note for note in result.notes)
    for name, value in {"D": 0.02, "s": 2.5}.items():
        parameter = result.parameters[name]
        assert abs(parameter.value - value) < 4 * parameter.stderr < 0.02 * value


def test_a_dask_array_is_read_in_full_but_never_at_once(monkeypatch):
    reads, loaded, compute = [], [], xr.Variable.compute
    monkeypatch.setattr(xr.Variable, "compute", lambda v: loaded.append(v.size) or compute(v))
    data = watched(NOISY, reads)
    assert_found(pdesift.discover(data), DRIFT, 0.01)
    assert data.chunks and sum(reads) >= 2 * NOISY.size
    assert max(*reads, *loaded) <= NOISY.size / 4


def test_a_file_by_every_route_and_on_a_cluster(tmp_path, capsys):
    NOISY.to_netcdf(tmp_path / "a.nc")
    save_hdf5(tmp_path / "a.h5", arrays(NOISY))
    expected = coefficients(pdesift.discover(NOISY).equations[0])
    assert main(["discover", str(tmp_path / "a.nc"), "--json"]) == 0
    assert_found(Result.from_dict(json.loads(capsys.readouterr().out)), expected, 1e-9)
    cluster = Client(n_workers=2, threads_per_worker=1, dashboard_address=None, host="127.0.0.1")
    with cluster, xr.open_dataset(tmp_path / "a.nc", chunks={"x": 500}) as chunked:
        for data in (chunked, tmp_path / "a.h5"):
            with get_task_stream() as tasks:
                assert_found(pdesift.discover(data), expected, 1e-9)
            assert len({task["worker"] for task in tasks.data}) == 2


@pytest.mark.parametrize(
    "second",
    [ripples(0.4).where(NOISY.x < 120), ripples(0.4).where(NOISY.t > 0.9), pulses(150).round(5)],
    ids=["missing far out", "missing at first", "zero but for a pulse"],
)
@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("most", [100_000, 10**7], ids=["in blocks", "in memory"])
def test_a_field_that_some_blocks_lack_has_its_equation(second, most, monkeypatch):
    monkeypatch.setattr(limits, "MAX_VALUES", most)
    monkeypatch.setattr(limits, "SAMPLED_VALUES", 240_000)
    result = pdesift.discover(xr.Dataset({"u": with_noise(ripples(-0.3), 0.02), "v": second}))
    assert [coefficients(equation) for equation in result.equations] == [
        pytest.approx({"u_x": 0.3, "u_xx": 0.02}, rel=0.01),
        pytest.approx({"v_x": -0.4, "v_xx": 0.02}, rel=0.01),
    ]


@pytest.mark.parametrize("shore", [27, 29.2, 34])
def test_a_lake_in_much_land(shore):
    assert_found(pdesift.discover(NOISY.where((NOISY.x > 3) & (NOISY.x < shore))), DRIFT, 0.05)
