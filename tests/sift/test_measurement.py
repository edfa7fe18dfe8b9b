"""Flawed instruments: the flaw is planted in an exact solution, and must be named and survived."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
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
from pdesift.core.parsing import parse_term
from pdesift.sift.joint_fit.repairing import as_samples
from pdesift.sift.measurement.bias import find_bias
from pdesift.sift.measurement.invalid import invalid_cells
from pdesift.sift.measurement.limits import cut_off_noise
from pdesift.sift.measurement.lines import dead_lines, faulty_lines
from pdesift.sift.measurement.noise import noise_profile
from pdesift.sift.repair import clean

EXACT = field(burgers)


def stuck(data):
    data[20:, [30, 77, 78, 140]] = data[20, [30, 77, 78, 140]].values
    return data


def clipped(data):
    return data.clip(max=float(data.quantile(0.93)))


def marked(data):
    return data.where(np.random.default_rng(1).random(data.shape) > 0.05, -7.0)


def repeated(data):
    data[10::9] = data[9:-1:9].values
    return data


def miscalibrated(data):
    data[:, [20, 61, 62, 150]] *= [-1, 2, 0.3, 1.5]
    return data


def dark(data):
    data[[1, 40, 41, 42]] = 0
    return data


def flashed(data):
    data[[15, 70]] += 0.5
    return data


@pytest.mark.parametrize(
    "flaw, named",
    [
        (stuck, "stuck"),
        (clipped, "clipped"),
        (marked, "marker -7"),
        (repeated, "frame before"),
        (miscalibrated, "4 faulty scan lines"),
        (flashed, "2 faulty frames"),
        (dark, "blank frames"),
    ],
)
def test_values_that_are_no_measurements(flaw, named):
    result = pdesift.discover(flaw(with_noise(EXACT, 0.01)))
    assert result.status == "found" and any(named in note for note in result.notes)
    assert coefficients(result.equations[0]) == pytest.approx(BURGERS, rel=0.03)


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.integers(0, 1000), st.sampled_from([0, 1e-3, 0.05, 0.5]), st.sampled_from([None, 2, 4]))
def test_a_sound_instrument_gets_no_finding(seed, level, decimals):
    values = with_noise(EXACT, level, seed).values
    values = values if decimals is None else values.round(decimals)
    assert not list(invalid_cells(values))
    assert noise_profile(values) is None and find_bias(values) is None


@pytest.mark.parametrize("seed", range(5))
def test_outliers_are_not_taken_for_noise_that_grows_with_the_signal(seed):
    data = with_outliers(with_noise(EXACT, 0.02, seed), 10, seed=seed + 50)
    assert noise_profile(data.values) is None


def test_noise_that_grows_along_an_axis():
    planted = 0.01 + 0.1 * (X - X[0]) / np.ptp(X)
    noise = planted * np.random.default_rng(0).normal(size=EXACT.shape)
    profile = noise_profile(field(real(waves(lambda k: -2j * k))).values + noise)
    assert profile.axis == 1
    assert np.median(profile.deviations / planted) == pytest.approx(1, abs=0.25)


def test_counts_have_the_noise_of_counts_and_are_left_alone():
    mean = field(lambda t, x: 5 + 2000 * np.exp(-(x**2) / (4 + 2 * t)) / np.sqrt(2 + t))
    counts = mean.copy(data=np.random.default_rng(0).poisson(mean).astype(float))
    profile = noise_profile(counts.values)
    assert profile.axis is None
    assert np.median(profile.deviations / np.sqrt(mean.values)) == pytest.approx(1, abs=0.2)
    assert pdesift.repair(counts)[1].mean() < 0.005
    assert coefficients(pdesift.discover(counts).equations[0]) == pytest.approx(
        {"u_xx": 0.5}, rel=0.03
    )


def test_noise_that_is_cut_off_at_zero_is_put_back_on_average():
    exact = field(lambda t, x: np.exp(-(x**2) / (1 + t))).values
    noisy = exact + 0.05 * np.random.default_rng(0).normal(size=exact.shape)
    lost = cut_off_noise(noisy.clip(0))
    assert lost.sum() == pytest.approx(-noisy.clip(max=0).sum(), rel=0.2)


PUFF = field(lambda t, x: np.exp(-(x**2) / (0.4 * (1 + t))) / np.sqrt(1 + t))


@pytest.mark.parametrize("size", [0.003, 0.02])
def test_a_magnitude_reads_too_high_in_the_dark_which_is_no_source(size):
    noise = size * np.random.default_rng(0).normal(size=(2, *PUFF.shape))
    data = np.hypot(PUFF + noise[0], noise[1])
    excess, _ = find_bias(data.values)
    assert excess.mean() == pytest.approx(float((data - PUFF).mean()), rel=0.05)
    result = pdesift.discover(data)
    assert any("magnitude" in note for note in result.notes)
    assert coefficients(result.equations[0]) == pytest.approx({"u_xx": 0.1}, rel=0.02)


@pytest.mark.parametrize(
    "measure",
    [
        lambda u, rng: rng.poisson(3.6 + 100 * u) * rng.uniform(0.99, 1.01, u.shape),
        lambda u, rng: rng.rayleigh(0.02 + u),
        lambda u, rng: rng.normal(0.1 + u, 0.02),
    ],
    ids=["counts", "speckle", "a true background"],
)
def test_other_noise_on_a_faint_background_is_no_magnitude(measure):
    assert find_bias(measure(PUFF.values, np.random.default_rng(0))) is None


def test_what_stands_for_values_under_a_detection_limit_is_a_background():
    noisy = with_noise(PUFF, 0.01)
    result = pdesift.discover(noisy.where(noisy > 0.02, 0.01))
    assert not any("clipped" in note for note in result.notes)
    assert result.equations[0].major == pytest.approx({parse_term("u_xx"): 0.1}, rel=0.05)


def test_a_variable_of_the_user_is_not_taken_for_a_bias():
    data = with_noise(PUFF, 0.01).to_dataset().assign(u_bias=EXACT)
    equation = pdesift.discover(data, lhs="u_t").equations[0]
    assert coefficients(equation) == pytest.approx({"u_xx": 0.1}, rel=0.02)


def test_the_joint_fit_gets_no_samples_that_clipping_has_selected():
    exact = field(lambda t, x: np.exp(-(x**2) / 40) + 0 * t)
    noisy = exact + 0.05 * np.random.default_rng(0).normal(size=exact.shape)
    run = clean(noisy.clip(max=0.9).to_dataset())
    errors = (as_samples(run, ["u"]).u_measured - exact).where(exact > 0.75)
    assert errors.count() > 300 and abs(errors.mean()) < 0.005


@pytest.mark.parametrize("level", [0, 0.01])
def test_a_burst_with_four_samples_per_wave_is_not_repaired_away(level):
    def burst(t, x):
        return np.exp(-(((x + 4 - 5 * t) / 0.4) ** 2)) * np.cos(20 * (x - 5 * t))

    data = with_noise(field(burst), level)
    assert float((pdesift.repair(data)[0] - data).std()) < 0.02 * float(data.std())


def test_repair_makes_no_negative_value_in_a_field_that_has_none():
    rng = np.random.default_rng(0)
    showers = field(lambda t, x: np.sin(3 * x - 4 * t).clip(0) ** 3)
    cleaned, mask = pdesift.repair(showers + 5 * (rng.random(showers.shape) < 0.05))
    assert mask.any() and cleaned.min() >= 0


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.integers(0, 1000), st.sampled_from([0, 0.02]), st.sampled_from([0, 0.05, 0.1, 0.3]))
def test_neither_outliers_nor_a_standing_step_make_a_line_faulty(seed, level, share):
    step = field(lambda t, x: np.tanh((x - 1) / 0.03) + np.sin(x - t))
    values = with_outliers(with_noise(step, level, seed), share=share, seed=seed + 1).values
    assert not len(faulty_lines(values, 0, T)) and not len(faulty_lines(values, 1, X))


def test_hum_is_named_and_does_not_change_the_terms():
    hum = field(lambda t, x: 0.05 * np.sin(2 * np.pi * t / 0.16) + 0 * x)
    result = pdesift.discover(with_noise(EXACT + hum, 0.01))
    assert coefficients(result.equations[0]) == pytest.approx(BURGERS, rel=0.1)
    assert result.status == "approximate"
    assert any("period of about 0.16" in note for note in result.notes)


def test_offsets_of_the_sensors_are_allowed_for():
    offsets = 0.1 * np.random.default_rng(0).normal(size=len(X))
    result = pdesift.discover(with_noise(field(real(waves(lambda k: -2j * k))) + offsets, 0.01))
    assert coefficients(result.equations[0]) == pytest.approx({"u_x": -2}, rel=0.01)
    assert any("Offsets and gains" in note for note in result.notes)


def test_a_fourth_derivative_that_only_cancels_noise_is_left_out():
    x = np.linspace(0, np.pi, 101)
    rod = field(lambda t, x: np.exp(-0.5 * t) * np.sin(x) + np.exp(-4.5 * t) * np.sin(3 * x), x=x)
    for seed in range(4):
        (equation,) = pdesift.discover(with_noise(rod, 0.1, seed)).equations
        assert coefficients(equation) == pytest.approx({"u_xx": 0.5}, rel=0.03)


def test_an_ill_posed_term_that_the_data_really_holds_is_kept():
    result = pdesift.discover(
        with_noise(field(real(waves(lambda k: -0.3j * k + 0.005 * k**2))), 0.1)
    )
    assert result.status == "approximate"
    assert coefficients(result.equations[0]) == pytest.approx({"u_x": -0.3, "u_xx": -0.005}, 0.15)


def test_outliers_on_one_side_are_removed_and_not_averaged_in():
    rng = np.random.default_rng(0)
    spikes = 2 * rng.random(EXACT.shape) * (rng.random(EXACT.shape) < 0.25)
    cleaned, _ = pdesift.repair(with_noise(EXACT, 0.02) + spikes)
    assert abs(float((cleaned - EXACT).mean())) < 0.05 * spikes.mean()


def test_repair_says_what_it_took_as_missing():
    cleaned, _ = pdesift.repair(miscalibrated(with_noise(EXACT, 0.01)))
    assert "4 faulty scan lines" in cleaned.attrs["notes"]


def test_a_gain_that_flickers_on_a_mostly_dark_field_is_left_alone():
    spot = field(lambda t, x: np.exp(-(x**2) / (0.05 + 0.3 * t)) + 1e-17 * np.sin(x))
    data = spot * (1 + 0.1 * np.random.default_rng(0).normal(size=spot.shape))
    assert pdesift.repair(data)[1].mean() < 0.005


def test_outliers_make_no_dead_lines_where_a_slow_field_hardly_moves():
    t, x = np.linspace(0, 1, 300)[:, None], np.linspace(0, 600, 6000)
    rng = np.random.default_rng(0)
    field = np.sin(x) * (1 - 0.6 * t) + 0.01 * rng.normal(size=(300, 6000))
    field += (rng.random(field.shape) < 0.01) * rng.uniform(-4, 4, field.shape)
    assert not len(dead_lines(field, 1))


def test_the_noise_level_of_a_very_fine_grid_beside_a_rough_input():
    t, x = np.linspace(0, 10, 1000), np.linspace(0, 40, 2000)
    modes = np.random.default_rng(0).uniform(-3, 3, 14)

    def drift(t, x):
        return sum(np.exp(-0.05 * k**2 * t) * np.cos(k * (x - 0.5 * t + 9 * k)) for k in modes)

    u = with_noise(field(drift, t=t, x=x), 0.01)
    result = pdesift.discover(u.to_dataset(name="u").assign(hour=("t", np.arange(1000) % 24)))
    assert result.status == "found"
    assert result.noise_level["u"] == pytest.approx(0.01, rel=0.1)


def test_errors_hold_if_the_gain_flickers_from_frame_to_frame():
    exact, misses = field(real(waves(lambda k: -0.1 * k**2))), []
    for seed in range(20):
        data = with_noise(exact * np.random.default_rng(seed).normal(1, 0.02, (len(T), 1)), 0.01)
        decay = pdesift.fit(data, "u_t = D*u_xx - a*u").to_dict()["parameters"]["a"]
        misses.append(decay["value"] / decay["stderr"])
    assert 0.5 < np.sqrt(np.mean(np.square(misses))) < 1.5


@pytest.mark.parametrize("side", [1, -1])
def test_clipped_cells_are_put_beyond_the_limit_and_regain_most_of_their_loss(side):
    measured = with_noise(field(real(waves(lambda k: -0.1 * k**2))), 0.1)
    limit = float(measured.quantile(0.96))
    repaired, _ = pdesift.repair(side * measured.clip(max=limit))
    lost = (measured - side * repaired).where(measured > limit)
    assert (side * repaired).where(measured > limit).min() > limit
    assert abs(lost.mean()) < 0.5 * (measured - limit).where(measured > limit).mean()
