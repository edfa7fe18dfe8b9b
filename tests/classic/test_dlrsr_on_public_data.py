"""The one default recipe, on other groups' solutions."""

import pytest
from support.shared import shared_file

from pdesift.core.search import Search
from pdesift.dynamics.simulation.corruption import corrupt
from pdesift.pipeline import Pipeline
from pdesift.reading.files import read
from pdesift.reading.to_runs import as_runs
from workflow.lib.scoring import score

TRUTH = {
    "burgers": {"usol*usol_x": -1, "usol_xx": 0.1},
    "kdv": {"usol*usol_x": -6, "usol_xxx": -1},
    "nls": {"usol_xx": 0.5j, "abs(usol)**2*usol": 1j},
    "kuramoto_sivishinky": {"uu*uu_x": -1, "uu_xx": -1, "uu_xxxx": -1},
    "allen_cahn": {"usol_xx": 0.003, "usol": 1, "usol**3": -1},
}


@pytest.mark.parametrize(
    ("name", "outliers"), [*((name, 0) for name in TRUTH), ("burgers", 1), ("kdv", 1)]
)
def test_finds_the_equation(name, outliers):
    (run,) = as_runs(read(shared_file(f"{name}.mat")))
    result = Pipeline("dlrsr").run([corrupt(run, seed=0, outliers=outliers)], Search())[0]
    found = score(result, {f"{result.fields[0]}_t": TRUTH[name]})
    assert found.right_terms and found.error_percent < (3 if outliers else 1.5)
