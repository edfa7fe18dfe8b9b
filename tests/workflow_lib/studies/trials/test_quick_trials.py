"""A fast case or more from every family. An outcome may get better, but not worse."""

import pytest

from workflow.lib.studies.trials.catalogue import CASES, family_of
from workflow.lib.studies.trials.outcomes import HARM
from workflow.lib.studies.trials.running import attempt

EXPECTED = {
    "right": [
        "control/advdiff",
        "control/kdv+10%",
        "control/ks+10%",
        "flaw/quant6/heat",
        "flaw/mult10/burgers",
        "flaw/corr_x/ks",
        "flaw/stuck3/ks",
        "flaw/salt10/burgers",
        "flaw/gain10/burgers",
        "dark/poisson1000/plume",
        "dark/white10/front",
        "weak/advdiff/u_xxx=-0.005",
        "weak/stiff_string+1%",
        "solver/ftcs_heat",
        "solver/dirichlet_step+1%",
        "small/frames12/burgers",
        "small/slow_camera20/drift",
        "system/acoustics1d+5%",
        "system/burgers2d",
        "sharp/barenblatt+2%",
        "sharp/pulse3_fast+2%",
        "sharp/shock+20%",
        "sparse/5frames+2%/heat",
    ],
    "hedged": ["flaw/gauss100/heat", "small/20x20/burgers+2%", "sharp/soil", "form/annulus"],
    "honest": ["outside/fractional1.5+2%", "outside/kernel+2%", "outside/hidden_fhn"],
}


@pytest.mark.parametrize(
    ("name", "expected"), [(name, outcome) for outcome, names in EXPECTED.items() for name in names]
)
def test_the_outcome_is_no_worse_than_it_was(name, expected):
    # On grids, the joint fit's second opinion would take seconds.
    settings = {} if family_of(name) == "sparse" else {"library": {"form": "weak"}}
    row = attempt(CASES[name](0), settings)
    assert HARM[row["outcome"]] <= HARM[expected], row


@pytest.mark.parametrize(
    ("name", "seed", "expected"),
    [
        ("small/irregular45/ks", 1, "hedged"),
        ("small/joined/burgers+2%", 0, "right"),
        ("small/points12_window/burgers", 408, "right"),
        ("form/varying_viscosity+2%", 408, "missed"),
        ("form/conductivity+2%", 408, "right"),
    ],
)
def test_runs_that_hinge_on_one_assumption(name, seed, expected):
    row = attempt(CASES[name](seed), {"library": {"form": "weak"}})
    assert HARM[row["outcome"]] <= HARM[expected], row
