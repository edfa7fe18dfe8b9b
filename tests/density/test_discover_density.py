import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.signal import lfilter
from scipy.stats import norm
from support.exact_runs import coefficients

from pdesift import InputError, discover_density
from pdesift.cli.main import main
from pdesift.density.histograms import count_displacements
from pdesift.dynamics.simulation.random_walk import random_walk


def steps(count=100_000):
    return np.random.default_rng(1).normal(size=count)


def assert_finds(result, expected, tolerance):
    assert result.status == "found", result.notes
    assert coefficients(result) == pytest.approx(expected, rel=tolerance)


BIASED = {"u_x": -2.0, "u_xx": 0.5}


@pytest.mark.parametrize(
    ("expected", "method"), [({"u_xx": 0.5}, "sift"), (BIASED, "sift"), (BIASED, "str")]
)
def test_a_million_steps_give_the_equation_within_two_percent(expected, method):
    walk = random_walk(seed=0, steps=10**6, drift=-expected.get("u_x", 0.0))
    result = discover_density(walk, method)
    assert_finds(result, expected, 0.02)
    for term, error in result.equations[0].stderr.items():
        assert 0.001 < error / abs(expected[str(term)]) < 0.02


def test_histograms_are_the_heat_kernel():
    density = count_displacements(np.cumsum(0.5 + steps(400_000)), 2.0, range(2, 7), 60).density()
    lags = density.t.values[:, None] / 2
    exact = norm.pdf(density.x.values, 0.5 * lags, np.sqrt(lags))
    np.testing.assert_allclose(density.u, exact, atol=0.006)


@settings(max_examples=2, deadline=None, derandomize=True)
@given(st.floats(-6, 6), st.floats(-6, 6), st.floats(-1e3, 1e3))
def test_units_and_origin_change_only_the_units_of_the_coefficients(length, time, origin):
    walk, length, time = np.cumsum(0.3 + steps(30_000)), 10**length, 10**time
    plain = coefficients(discover_density(walk, dt=1))
    expected = {"u_x": plain["u_x"] * length / time, "u_xx": plain["u_xx"] * length**2 / time}
    assert_finds(discover_density((walk + origin) * length, dt=time), expected, 1e-3)


def spoil(walk, kind):
    stream = np.random.default_rng(2)
    hit = stream.random(len(walk)) < 0.02
    return {
        "gaps": np.where(hit, np.nan, walk),
        "outliers": walk + hit * stream.normal(0, 300, len(walk)),
        "noise": walk + stream.normal(0, 1.5, len(walk)),
        "rounding": np.rint(walk / 2).astype(int) * 2,
    }[kind]


@pytest.mark.parametrize("kind", ["gaps", "outliers", "noise", "rounding"])
def test_faults_of_measurement_do_not_change_the_equation(kind):
    assert_finds(discover_density(spoil(np.cumsum(steps()), kind), dt=1), {"u_xx": 0.5}, 0.06)


def test_a_walk_on_a_lattice_diffuses():
    result = discover_density(np.cumsum(np.sign(steps())), dt=1)
    assert result.status == "found"
    assert coefficients(result)["u_xx"] == pytest.approx(0.5, rel=0.06)


@pytest.mark.parametrize(
    ("series", "reason"),
    [
        (lambda: lfilter([1], [1, -0.998], steps()), "pulled back"),
        (lambda: np.cumsum(lfilter([1], [1, -0.9], steps())), "depend on earlier"),
        (lambda: np.cumsum(steps() * np.repeat([1, 2], 50_000)), "one part"),
        (steps, ""),
        (lambda: np.cumsum(np.random.default_rng(0).standard_cauchy(100_000)), ""),
    ],
    ids=["tethered", "persistent", "unsteady", "white noise", "heavy tails"],
)
def test_series_that_break_the_assumptions_give_no_equation(series, reason):
    result = discover_density(series(), dt=1)
    assert result.status == "no_equation"
    assert reason in " ".join(result.notes)


def test_dates_count_in_seconds_and_dropped_samples_are_gaps():
    times = pd.date_range("2020-01-01", periods=100_000, freq="10s")
    series = pd.Series(np.cumsum(steps(len(times))), times).drop(times[5::50])
    assert_finds(discover_density(series), {"u_xx": 0.05}, 0.08)


@pytest.mark.parametrize(
    ("series", "options", "message"),
    [
        (steps(2000), {}, "give `dt`"),
        (pd.Series(steps(2000)), {}, "give `dt`"),
        (steps(100), {"dt": 1}, "too few"),
        (steps(2000), {"dt": -1}, "dt"),
        (np.ones(2000), {"dt": 1}, "equal"),
        (0.1 * np.arange(2000), {"dt": 1}, "equal"),
        (np.full(2000, np.nan), {"dt": 1}, "too few"),
        (np.where(np.arange(4000) % 2, np.nan, steps(4000)), {"dt": 1}, "gaps"),
        (steps(4000).reshape(-1, 2), {"dt": 1}, "one list"),
        (1j * steps(2000), {"dt": 1}, "real"),
        (pd.Series(steps(2000), np.arange(2000.0) ** 1.2), {}, "evenly"),
        (steps(2000), {"dt": 1, "lags": (1, 3)}, "lags"),
        (steps(2000), {"dt": 1, "bins": 3}, "bins"),
    ],
)
def test_bad_input_is_refused(series, options, message):
    with pytest.raises(InputError, match=message):
        discover_density(series, **options)


@pytest.mark.parametrize("columns", [["t", "position"], ["position"]])
def test_the_command_line_equals_the_api(columns, tmp_path, capsys):
    walk = random_walk(seed=0, steps=10_000, drift=2.0)
    path = tmp_path / "walk.csv"
    walk.to_dataframe().reset_index()[columns].to_csv(path, index=False)
    step = [] if "t" in columns else ["--dt", "0.01"]
    assert main(["density", str(path), "--json", *step]) == 0
    (equation,) = json.loads(capsys.readouterr().out)["equations"]
    found = {entry["term"]: entry["coefficient"] for entry in equation["terms"]}
    assert found == pytest.approx(coefficients(discover_density(walk)), rel=1e-6)
    assert set(found) == {"u_x", "u_xx"}
