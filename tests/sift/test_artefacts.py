"""Artefacts whose cells agree with each other: repair leaves them, and an equation shows them."""

import re

import numpy as np
import pytest
from support.fields import T, X, coefficients, field, real, waves, with_noise
from support.solving import WAVES, d, solved

import pdesift

EXACT = field(real(waves(lambda k: -0.7j * k - 0.05 * k**2 - 0.3)))
TRUTH = {"u": -0.3, "u_x": -0.7, "u_xx": 0.05}


def blotch(t, x, frames=0.3, width=0.3):
    return (1 - ((T[:, None] - t) / frames) ** 2 - ((X - x) / width) ** 2).clip(0)


def blotched(data):
    return data + float(data.std()) * (blotch(0.6, -2) + 0.6 * blotch(1.3, 3))


def smoothed_over(result):
    return [note for note in result.notes if "depart from a smooth field" in note]


def test_the_equation_is_found_beside_blotches_but_only_as_approximate():
    data = blotched(with_noise(EXACT, 0.01))
    result = pdesift.discover(data)
    assert result.status == "approximate"
    assert coefficients(result.equations[0]) == pytest.approx(TRUTH, rel=0.01)
    (note,) = smoothed_over(result)
    place = re.search(r"t = (\S+), x = (\S+),", note).groups()
    assert list(map(float, place)) == pytest.approx([0.6, -2], abs=0.15)


def test_the_cleaned_field_keeps_them():
    data = blotched(with_noise(EXACT, 0.01))
    (cleaned,) = pdesift.discover(data).cleaned
    assert float((cleaned.u - data).std()) < 0.01 * float(data.std())


def test_the_note_names_the_run():
    other = field(real(waves(lambda k: -0.7j * k - 0.05 * k**2 - 0.3, seed=1)))
    result = pdesift.discover([with_noise(other, 0.01, 1), blotched(with_noise(EXACT, 0.01))])
    assert any("in run 2" in note for note in smoothed_over(result))
    assert coefficients(result.equations[0]) == pytest.approx(TRUTH, rel=0.01)


def test_a_true_local_source_is_never_smoothed_into_a_found_equation():
    def rate(u, t):
        spot = np.exp(-(((np.arange(len(u)) - len(u) / 2) / 2) ** 2))
        return 0.02 * d(u, 2) - 0.3 * u + np.sin(20 * t) * spot

    result = pdesift.discover(with_noise(solved(rate, WAVES), 0.01))
    assert result.status != "found"


def test_a_misfit_that_is_everywhere_is_not_blamed_on_artefacts():
    nonlocal_field = field(real(waves(lambda k: -2j * np.sign(k) * np.abs(k) ** 0.5)))
    assert not smoothed_over(pdesift.discover(with_noise(nonlocal_field, 0.01)))
