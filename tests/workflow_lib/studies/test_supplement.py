"""Every example and study of the supplement at the size of workflow/supplement_quick.yaml."""

import json
from functools import cache

import pytest
import yaml
from snakemake.utils import update_config
from support.workflow import ROOT

from pdesift.core.errors import InputError
from pdesift.dynamics.simulation.random_walk import random_walk
from pdesift.dynamics.simulation.simulate import simulate
from pdesift.models.definition import load_model
from workflow.lib.figures import random_walks, solutions, supplement_errors
from workflow.lib.planning.supplement_trials import plan_trials
from workflow.lib.studies.supplement.example_trials import run_trials
from workflow.lib.studies.supplement.misidentified import simulate_misidentified
from workflow.lib.studies.supplement.records import read_records, write_records
from workflow.lib.studies.supplement.walks import run_walks
from workflow.lib.tables.supplement.examples import coefficient_table
from workflow.lib.tables.supplement.pages import STUDY_TABLES, study_page


def load(name):
    return yaml.safe_load((ROOT / "workflow" / name).read_text())


FULL = load("supplement.yaml")["supplement"]
PUBLISHED = load("published/pde_find.yaml")
CONFIG = load("supplement.yaml")
update_config(CONFIG, load("supplement_quick.yaml"))
QUICK = CONFIG["supplement"]
EXAMPLES = QUICK["examples"]


def run_options(example):
    entry = EXAMPLES[example]
    return entry.get("runs", [CONFIG["simulation"].get(entry["model"], {})])


MODELS = {name: load_model(e["model"], **run_options(name)[0]) for name, e in EXAMPLES.items()}


@cache
def simulated(model, options):
    return simulate(model, **json.loads(options))


def runs_of(example):
    return [simulated(EXAMPLES[example]["model"], json.dumps(o)) for o in run_options(example)]


def records_of(trials):
    for trial in trials:
        name = trial["example"]
        truth = EXAMPLES[name].get("truth") or MODELS[name]
        yield from run_trials(runs_of(name), truth, [trial], EXAMPLES[name].get("window"))


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    @cache
    def records(name):
        path = tmp_path_factory.mktemp(name) / "records.json"
        walk = {"drift": 2.0, "steps": [10_000], "seeds": [0]}
        write_records(
            [r for method in QUICK["methods"] for r in run_walks("biased_walk", method, **walk)]
            if name == "random_walk"
            else records_of(trial for trial in plan_trials(QUICK) if trial["study"] == name),
            path,
        )
        return read_records([path])

    return records


def test_sift_is_told_nothing_but_the_question():
    for trial in (t for t in plan_trials(FULL) if t["method"] == "sift"):
        assert all(len(options) == 1 for options in trial["settings"].values())
        if trial["study"] != "incomplete_library":
            assert set(trial["search"]) <= {"extra"}


def test_table_s1_has_the_published_cells_for_both_methods():
    cells = {(name, noise) for name, levels in PUBLISHED["examples"].items() for noise in levels}
    assert len(cells) == 14
    for method in ("str", "sift"):
        trials = [t for t in plan_trials(FULL) if (t["study"], t["method"]) == ("table_s1", method)]
        assert {(t["example"], t["noise_percent"]) for t in trials} == cells


@pytest.mark.parametrize("example", PUBLISHED["examples"])
def test_both_methods_find_each_clean_example_and_sift_more_exactly(study, example):
    records = study("table_s1").query("example == @example and noise_percent == 0")
    assert records.right_terms.all(), list(records.equation)
    errors = records.set_index("method").error_percent
    assert errors["sift"] < errors["str"] / 10


@pytest.mark.parametrize("name", ["table_s1", "noise", "grids", "outliers", "random_walk"])
def test_sift_is_right_throughout(study, name):
    records = study(name).query("method == 'sift'")
    assert len(records) and records.right_terms.all(), list(records.equation)


def test_one_soliton_gives_advection_and_two_give_kdv(study):
    records = study("disambiguation")
    assert len(records) == 6 and records.right_terms.all()
    assert records.error_percent.max() < 1


def test_sift_says_when_the_library_lacks_a_term(study):
    records = study("incomplete_library").query("method == 'sift'")
    assert list(records.status) == ["no_equation"]
    assert records.notes.str.contains("may lack a term").all()


def test_ten_rows_are_enough_with_exact_derivatives(study):
    assert study("ten_points").right_terms.all()


def test_a_grid_that_a_method_refuses_is_a_result_but_a_wrong_grid_is_an_error():
    trial = next(t for t in plan_trials(QUICK) if (t["study"], t["method"]) == ("grids", "str"))
    (record,) = records_of([trial | {"grid": {"x": 4, "t": 2}}])
    assert (record["status"], record["right_terms"]) == ("refused", False)
    with pytest.raises(InputError, match="divide"):
        list(records_of([trial | {"grid": {"x": 100}}]))


@pytest.mark.parametrize("name", STUDY_TABLES)
def test_each_table_has_sift_and_rows_of_one_length(study, name):
    page = study_page(study(name), PUBLISHED, MODELS)
    rows = [line for line in page.splitlines() if line.startswith("|")]
    assert "sift" in page and "nan" not in page
    assert len(rows) > 2 and len({row.count(" | ") for row in rows}) == 1


def test_a_coefficient_table_has_the_published_value_beside_ours(study):
    records = study("table_s1").query("example == 'burgers'")
    page = coefficient_table(3, records, PUBLISHED, MODELS["burgers"])
    row = next(line for line in page.splitlines() if "`u*u_x`" in line)
    true, theirs, _, sift, theirs_noisy, *_ = map(float, row.split("|")[3:-1])
    assert (true, theirs, sift, theirs_noisy) == (-1, -1.001, -1, -1.01)


def titles(figure):
    return [axes.get_title() for axes in figure.axes if axes.get_title()]


def test_a_misidentified_equation_leaves_the_true_solution(study):
    records = study("incomplete_library")
    (true,) = runs_of("ks")
    others = simulate_misidentified(MODELS["ks"].changed(points={"x": 64}), records, PUBLISHED)
    published = others.solution_0
    assert abs(published[0] - true.u[0, ::4].values).max() < 1e-12
    assert (published[-1] - true.u[-1, ::4].values).std() > 0.5 * true.u[-1].std()
    panels = titles(solutions.misidentified_figure(true, others, "KS"))
    assert [title.split()[0] for title in panels] == ["true", "published", "STR", "sift:"]


def test_the_other_figures_show_their_cases(study):
    assert len(titles(solutions.solution_figure(*runs_of("reaction_diffusion"), ""))) == 8
    assert titles(solutions.solution_figure(*runs_of("nls"), "NLS")) == ["NLS"]
    wake = solutions.wake_figure(*runs_of("navier_stokes"), {"x": (1, 9), "y": (-1, 1)}, 0.17)
    assert "0.170" in titles(wake)[0]
    walk = random_walk(seed=0, steps=5000)
    assert "5,000" in titles(random_walks.trajectory_figure(walk))[0]
    assert (
        len(
            random_walks.histograms_figure(random_walks.first_histograms(walk), 0, 0.5)
            .axes[0]
            .lines
        )
        == 10
    )
    assert titles(supplement_errors.length_figure(study("random_walk"))) == ["biased walk"]
    assert titles(supplement_errors.variants_figure(study("derivatives"), MODELS)) == ["Burgers"]
    published = PUBLISHED["noise"]["burgers"]
    assert (
        len(supplement_errors.noise_figure(study("noise"), published, MODELS["burgers"]).axes) == 3
    )
