"""Samples that are few or form no grid: users' own files, and the sampling study."""

import pandas as pd
import pytest
import yaml
from support.sampling import modes, scattered
from support.workflow import Project

import pdesift
from workflow.lib.studies.sampling.measuring import measure

DATASETS = {
    "probes": {"files": "probes.csv", "read": {"errors": "u_std"}},
    "frames": {"files": "frames.nc"},
}
STUDY = {
    "sweep": {"models": ["burgers"], "seeds": [0], "points": [300], "noise": [0.01]},
    "cases": {"seeds": [0], "samplings": {"10 sensors, 10% noise": {"sensors": 10, "noise": 0.1}}},
    "intervals": {"models": ["kpz"], "seeds": [0], "samplings": {"few": {"points": 500}}},
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("samples"), {"datasets": DATASETS, "sampling": STUDY})
    # An overlay adds samplings to those of config.yaml, but cannot take any away.
    path = project.folder / "config.yaml"
    config = yaml.safe_load(path.read_text())
    for part in ("cases", "intervals"):
        config["sampling"][part]["samplings"] = {}
    path.write_text(yaml.safe_dump(config))

    probes = scattered(modes(lambda k: -0.3 * k**2 - 1j * k), 400, outliers=0.03)
    probes.assign(u_std=0.02 + 0.002 * probes.t).to_csv(project.folder / "probes.csv", index=False)
    frames = measure(pdesift.simulate("burgers"), seed=0, frames=6, sensors=80, noise=0.02)
    frames.to_netcdf(project.folder / "frames.nc")
    project.run("datasets", "sampling", "--cores", "1")
    return project.folder


@pytest.mark.parametrize(("name", "terms"), [("probes", "u_x u_xx"), ("frames", "u*u_x u_xx")])
def test_a_dataset_gets_the_result_of_discover_and_a_report(built, name, terms):
    entry, folder = DATASETS[name], built / "data/datasets" / name
    stored = pdesift.load(folder / "sift.json")
    found = pdesift.discover(built / entry["files"], **entry.get("read", {}))
    assert stored.estimator == "joint_fit" and stored.status == found.status == "found"
    coefficients = stored.equations[0].coefficients
    assert sorted(map(str, coefficients)) == terms.split()
    assert coefficients == pytest.approx(found.equations[0].coefficients, rel=1e-4)
    assert stored.check().status == "good"
    assert "samples of u minus the fitted field" in (folder / "sift.html").read_text()


def test_the_study_builds_its_scores_figure_and_tables(built):
    scores = pd.read_csv(built / "data/sampling_scores.csv")
    assert scores[["points", "noise", "right_terms"]].values.tolist() == [[300, 0.01, True]]
    assert (built / "figures/sampling.pdf").read_bytes().startswith(b"%PDF")
    page = (built / "figures/sampling.md").read_text()
    assert "| 1 of 1 " in page and "PINN-SR" in page and "`u_t = nu*u_xx + g*u_x**2` | 2 " in page
