"""sift on other groups' files, and on the further equations with random starts."""

import numpy as np
import pytest
import scipy.io
import xarray as xr
from support.shared import shared_file

import pdesift
from pdesift.core.search import Search
from pdesift.dynamics.simulation.simulate import simulate
from pdesift.models.definition import load_model
from pdesift.pipeline import Pipeline
from pdesift.reading.to_runs import as_runs
from workflow.lib.scoring import score
from workflow.lib.studies.generality import damage, trials

FILES = {
    "burgers": {"u_t": {"u*u_x": -1, "u_xx": 0.1}},
    "kdv": {"u_t": {"u*u_x": -6, "u_xxx": -1}},
    "kuramoto_sivishinky": {"u_t": {"u*u_x": -1, "u_xx": -1, "u_xxxx": -1}},
    "allen_cahn": {"u_t": {"u_xx": 0.003, "u": 1, "u**3": -1}},
    "klein_gordon": {"u_tt": {"u_xx": 0.5, "u": -5}},
    "fisher": {"u_t": {"u_xx": 0.02, "u": 10, "u**2": -10}},
    "transport": {"u_t": {"u_x": -1, "u_xx": 0.05}},
}


@pytest.fixture(scope="module")
def runs():
    found = {}
    for name in FILES:
        dims = ["x", "t"] if name == "klein_gordon" else None
        (run,) = as_runs(pdesift.read(shared_file(f"{name}.mat"), dims=dims))
        found[name] = run.rename(dict.fromkeys(run.data_vars, "u"))
    return found


@pytest.mark.parametrize(
    ("options", "most"),
    [
        ({}, 1e-4),
        ({"outliers": 1}, 1e-3),
        ({"outliers": 10}, 1e-3),
        ({"noise": 0.1}, 0.3),
        ({"noise": 0.5}, 1.7),
        ({"outliers": 5, "noise": 0.05}, 0.16),
    ],
    ids=str,
)
def test_seven_files_and_five_seeds(runs, options, most):
    sift = Pipeline("sift")
    scores = [
        score(sift.run([damage(runs[name], seed=seed, **options)], Search(lhs=lhs))[0], table)
        for name, table in FILES.items()
        for lhs in table
        for seed in range(5 if options else 1)
    ]
    assert np.mean([each.right_terms for each in scores]) >= 0.97
    assert np.median([each.error_percent for each in scores]) <= most


@pytest.mark.parametrize(
    "model",
    ["inviscid_burgers", "ginzburg_landau", "damped_wave", "swift_hohenberg", "cahn_hilliard"]
    + ["porous_medium", "modified_kdv", "kpz", "nagumo", "warm_current"],
)
def test_further_equations_with_outliers(model):
    (row,) = trials(load_model(model), [7], {"outliers": {"outliers": 1}})
    assert row["right_terms"]
    assert row["error_percent"] < (0.5 if model == "inviscid_burgers" else 0.01)


def test_a_coarse_spiral_is_more_than_a_rotation():
    """The true terms nearly cancel, and what is left looks like the grid's own noise."""
    model = load_model("reaction_diffusion", points={"t": 51, "x": 64, "y": 64})
    assert score(pdesift.discover(simulate(model)), model).right_terms


def test_the_measured_beam():
    """Its bending needs more rows than the smooth simulations do."""
    velocity = scipy.io.loadmat(shared_file("beam_measured.mat"))["velocity_data1"].T
    axes = {"t": 1e-6 * np.arange(len(velocity)), "x": np.linspace(0, 0.1, 100)}
    (equation,) = pdesift.discover(xr.DataArray(velocity, axes, name="u")).equations
    assert str(equation.lhs) == "u_tt"
    assert {str(term): c for term, c in equation.major.items()} == pytest.approx(
        {"u_xxxx": -4.4}, rel=0.1
    )
