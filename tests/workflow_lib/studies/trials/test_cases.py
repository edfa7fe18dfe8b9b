"""The cases, against what they were not made with."""

import numpy as np
import pytest

from pdesift.core.terms import evaluate_sum
from workflow.lib.studies.trials.catalogue import CASES, names_by_family
from workflow.lib.studies.trials.problem import parse_sum


@pytest.mark.parametrize(
    "name",
    [
        "control/fisher",
        "weak/stiff_string",
        "solver/dirichlet_two_modes",
        "system/shallow_water1d",
        "system/vorticity",
        "sharp/barenblatt",
        "sharp/porous_plane",
        "form/annulus",
        "form/option_price",
        "form/varying_xt",
    ],
)
def test_the_stated_truth_holds_by_finite_differences(name):
    problem = CASES[name](1)
    data = problem.data if hasattr(problem.data, "data_vars") else problem.data.to_dataset()

    def values(variable):
        array = data[variable.name]
        for dim in variable.derivative:
            array = array.differentiate(dim)
        return array

    for lhs, rhs in problem.truth.items():
        text = rhs if isinstance(rhs, str) else "+".join(f"{c}*{t}" for t, c in rhs.items())
        rate = evaluate_sum(parse_sum(lhs), values)
        # The median passes over edges and kinks, where differences fail.
        misfit = abs(evaluate_sum(parse_sum(text), values) / rate.where(rate != 0) - 1)
        assert misfit.median() < 0.05


def test_a_seed_fixes_the_start_and_the_flaw():
    first, again, other = (CASES["flaw/stuck3/heat"](seed).data for seed in (1, 1, 2))
    assert first.identical(again) and abs(first - other).mean() > 0.5 * first.std()


def test_no_flaw_changes_the_field_that_it_shares():
    before = CASES["control/heat"](0).data.copy(deep=True)
    for name in names_by_family("^flaw/.*/heat")["flaw"]:
        assert not CASES[name](0).data.equals(before)
    assert CASES["control/heat"](0).data.identical(before)


def test_a_twin_has_the_noise_that_its_name_states():
    clean, noisy = CASES["system/acoustics1d"](0), CASES["system/acoustics1d+5%"](0)
    levels = (noisy.data - clean.data).std() / clean.data.std()
    np.testing.assert_allclose(levels.to_array(), 0.05, rtol=0.03)
    assert (clean.noise, noisy.noise) == ("none", "white")


def test_the_shock_conserves_its_mass():
    np.testing.assert_allclose(CASES["sharp/shock"](0).data.integrate("x"), 1, atol=0.01)


def test_whithams_equation_conserves_energy():
    energy = (CASES["outside/whitham"](0).data ** 2).sum("x")
    np.testing.assert_allclose(energy, float(energy[0]), rtol=1e-6)
