"""Outliers in Ut: every method has to regress on the corrupted derivative."""

import numpy as np
import pytest

from pdesift.core.runs import names
from pdesift.core.search import Search
from pdesift.dynamics.simulation.corruption import corrupt
from pdesift.dynamics.simulation.simulate import simulate
from pdesift.pipeline import Pipeline
from pdesift.stages import denoise
from workflow.lib.studies.in_memory import run_trial
from workflow.lib.studies.rates import split_rate_outliers, with_corrupted_rates


@pytest.fixture(scope="module")
def burgers():
    return simulate("burgers", integrator="etdrk4")


def test_the_rate_is_the_cleaned_fields_derivative_plus_the_stored_set(burgers):
    run, stored = split_rate_outliers(corrupt(burgers, seed=0, outliers=1, rate_outliers=2))
    cleaned = denoise(run, "rpca")
    options = {"form": "pointwise", "time": "finite_difference"}
    joined = with_corrupted_rates(cleaned, stored, options)
    assert names(joined, "rate") == ["u_t"] and "u_t_outliers" not in joined
    expected = cleaned.u.differentiate("t") + stored.u_t_outliers
    np.testing.assert_allclose(joined.u_t[1:-1], expected[1:-1], atol=1e-10)


@pytest.mark.parametrize("method", ["str", "sift"])
def test_no_method_sidesteps_the_stored_set(burgers, method):
    # A set that no cleaner can tell from the signal must show in the equation.
    corrupted = corrupt(burgers, seed=0, rate_outliers=1)
    corrupted.u_t_outliers.values[:] = 0.5 * burgers.u.values
    (equation,) = run_trial(
        Pipeline(method), corrupted, Search(terms=["u", "u*u_x", "u_xx"])
    ).equations
    coefficients = {str(term): c for term, c in equation.coefficients.items()}
    assert coefficients == pytest.approx({"u": 0.5, "u*u_x": -1, "u_xx": 0.1}, rel=0.01)
