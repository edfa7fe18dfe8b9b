"""One small workflow, built once: its outputs, and what each kind of change would rerun."""

import json
import os
import re
import signal
import time

import pandas as pd
import pytest
from support.workflow import Project

import pdesift
from pdesift.core.storage import read, read_result, recorded

OVERLAY = {
    "seeds": [0],
    "models": ["burgers", "parametric_burgers"],
    "scenarios": ["u", "u_ut"],
    "methods": {"constant": ["rstr", "dlrsr", "sift"], "varying": ["dlrsr"]},
    "simulation": {"parametric_burgers": {"points": {"t": 101}}},
    "datasets": {"mine": {"files": "data/corrupted/burgers/u/seed0.nc"}},
}
SCORES = "data/scores.csv"
OWN_FIELD = "data/results/burgers/u/seed0/dlrsr.json"


def identified(method, model="burgers", seed=0, scenarios=("u", "u_ut")):
    """The libraries and results that one job writes."""
    return {
        f"data/{stage}/{model}/{scenario}/seed{seed}/{method}.{suffix}"
        for stage, suffix in (("libraries", "nc"), ("results", "json"))
        for scenario in scenarios
    }


def coefficients(record):
    """To compare up to rounding: this process may use more threads than a job does."""
    (equation,) = record["equations"]
    return {entry["term"]: entry["coefficient"] for entry in equation["terms"]}


def scores_of(project):
    return pd.read_csv(project.folder / SCORES)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("project"), OVERLAY)
    project.run("all", "datasets", "--cores", "2")
    return project


def test_builds_the_scores_tables_and_figures(built):
    every = scores_of(built)
    assert len(every) == 8 and (every.cpu_seconds > 0).all()
    scores = every.query("scenario == 'u_ut'").set_index(["model", "method"])
    assert scores.drop(("burgers", "rstr")).right_terms.all()
    assert scores.error_percent["burgers", "dlrsr"] < 3.084
    assert scores.error_percent["burgers", "sift"] < 3.084 / 100
    assert all((built.folder / path).exists() for path in every.result)
    figures = built.folder / "figures"
    assert "3.084 ± 1.285" in (figures / "table1.md").read_text()
    assert "13.335" in (figures / "table2.md").read_text()
    for number in range(1, 5):
        assert (figures / f"figure{number}.pdf").read_bytes().startswith(b"%PDF")
        assert (figures / f"figure{number}.png").stat().st_size > 20_000


@pytest.mark.parametrize(("scenario", "rate_outliers"), [("u", 0), ("u_ut", 2)])
def test_each_scenario_has_its_own_library_which_records_its_settings(
    built, scenario, rate_outliers
):
    library = read(built.folder / f"data/libraries/burgers/{scenario}/seed0/dlrsr.nc")
    settings = recorded(library, "settings")
    assert set(settings) == {"simulate", "corrupt", "denoise", "library", "search"}
    assert settings["corrupt"]["rate_outliers"] == rate_outliers


def test_runs_that_share_a_job_count_only_their_own_time(built):
    log = (built.folder / "logs/identify/parametric_burgers/seed0/dlrsr.log").read_text()
    results = [file for file in identified("dlrsr", "parametric_burgers") if "results" in file]
    first, second = (
        read_result(built.folder / file).diagnostics["workflow"]["cpu_seconds"] for file in results
    )
    own = [seconds[stage] for seconds in (first, second) for stage in ("library", "regress")]
    assert first["denoise"] == second["denoise"]
    assert min(own) > 0 and sum(own) < float(re.search(r"took ([\d.]+) s", log)[1])


def test_discover_equals_the_workflows_result(built):
    stored = json.loads((built.folder / OWN_FIELD).read_text())
    settings = stored["diagnostics"]["workflow"]["settings"]
    found = pdesift.discover(
        read(built.folder / "data/corrupted/burgers/u/seed0.nc"),
        "dlrsr",
        **settings["search"],
        settings={stage: settings[stage] for stage in ("denoise", "library", "regress")},
    )
    assert coefficients(found.to_dict()) == pytest.approx(coefficients(stored), rel=1e-9)


def test_a_users_dataset_gets_the_result_of_discover_and_a_report(built):
    folder = built.folder / "data/datasets/mine"
    stored = json.loads((folder / "sift.json").read_text())
    found = pdesift.discover(built.folder / OVERLAY["datasets"]["mine"]["files"])
    assert coefficients(found.to_dict()) == pytest.approx(coefficients(stored), rel=1e-9)
    assert "check" in stored and "<html" in (folder / "sift.html").read_text()


def test_a_second_run_does_nothing(built):
    assert "Nothing to be done" in built.run("all", "datasets", "--cores", "1")


def test_a_models_parameter_reruns_that_model_alone(built):
    planned = built.planned(SCORES, changes={"simulation": {"parametric_burgers": {"step": 0.1}}})
    assert planned == {
        "data/simulated/parametric_burgers.nc",
        "data/corrupted/parametric_burgers/u/seed0.nc",
        "data/corrupted/parametric_burgers/u_ut/seed0.nc",
        "data/denoised/parametric_burgers/seed0/rpca.nc",
        *identified("dlrsr", "parametric_burgers"),
        SCORES,
    }


def test_a_methods_parameter_reruns_that_method_alone_and_no_cleaning(built):
    change = {"burgers": {"methods": {"rstr": {"u_ut": {"regress": {"ridge": 0.123}}}}}}
    assert built.planned(SCORES, changes={"settings": change}) == {*identified("rstr"), SCORES}


def test_a_datasets_search_repeats_neither_its_reading_nor_its_cleaning(built):
    fit = "data/datasets/mine/fits/sift.json"
    planned = built.planned(fit, changes={"datasets": {"mine": {"search": {"order": 2}}}})
    assert planned == {"data/datasets/mine/libraries/auto.nc", fit}


@pytest.mark.parametrize("scenario", ["u", "u_ut"])
def test_dropping_a_scenario_repeats_nothing(built, scenario):
    assert built.planned(SCORES, changes={"scenarios": [scenario]}) == {SCORES}


def test_adding_clean_data_repeats_nothing(built):
    planned = built.planned(SCORES, changes={"scenarios": ["clean", "u", "u_ut"]})
    assert "data/results/burgers/clean/exact/sift.json" in planned
    assert {file for file in planned if "/exact/" not in file} == {SCORES}
    assert built.planned(SCORES, changes={"scenarios": ["clean"]}) == planned


def test_a_scenario_that_is_left_out_is_not_worked_on(built):
    planned = built.planned(SCORES, changes={"scenarios": ["u"], "seeds": [7]})
    assert identified("sift", seed=7) & planned == identified("sift", seed=7, scenarios=["u"])


def test_a_new_seed_repeats_nothing(built):
    planned = built.planned(SCORES, changes={"seeds": [0, 7]})
    assert identified("sift", seed=7) <= planned
    assert {file for file in planned if "seed7" not in file} == {SCORES}


def test_an_edit_reruns_the_jobs_that_import_the_module(built):
    with built.edited("src/pdesift/classic/lrstr.py"):
        planned = built.planned(SCORES)
    assert planned == {*identified("dlrsr"), *identified("dlrsr", "parametric_burgers"), SCORES}


def test_an_edit_to_a_model_reruns_that_model_alone(built):
    with built.edited("src/pdesift/models/parametric_burgers.py"):
        planned = built.planned(SCORES)
    assert "data/simulated/parametric_burgers.nc" in planned
    assert {file for file in planned if "parametric_burgers" not in file} == {SCORES}


def test_an_edit_to_a_template_reruns_the_report_alone(built):
    with built.edited("src/pdesift/report/html/templates/page.html"):
        planned = built.planned("datasets")
    assert planned == {"data/datasets/mine/sift.html", "data/datasets/mine/sift.json"}


@pytest.mark.parametrize(
    ("module", "reruns"),
    [
        ("figures/convergence.py", {"figures/figure3.pdf", "figures/figure3.png"}),
        ("studies/score_table.py", {SCORES, "figures/table1.md", "figures/table2.md"}),
        ("studies/breakdown.py", set()),
        ("planning/settings.py", set()),
    ],
)
def test_an_edit_to_the_workflows_library_reruns_the_jobs_that_use_it(built, module, reruns):
    with built.edited(f"workflow/lib/{module}"):
        assert built.planned("all", "datasets") == reruns


def test_a_killed_run_on_one_core_resumes_to_the_scores_of_two_cores(built, tmp_path):
    methods = {"methods": {"constant": ["dlrsr", "sift"]}, "models": ["burgers"]}
    project = Project(tmp_path, OVERLAY | methods, built.folder)
    process = project.start(SCORES, "--cores", "1")
    while not list(tmp_path.glob("logs/identify/**/*.log")):
        assert process.poll() is None, process.stdout.read()
        time.sleep(0.01)
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    assert not (tmp_path / SCORES).exists()

    project.run("--unlock")
    project.run(SCORES, "--cores", "1")
    expected = scores_of(built).query("model == 'burgers' and method != 'rstr'")
    resumed, expected = (s.drop(columns="cpu_seconds") for s in (scores_of(project), expected))
    pd.testing.assert_frame_equal(resumed, expected.reset_index(drop=True), check_exact=True)


def test_passes_the_linter(built):
    assert "good condition" in built.run("--lint")
