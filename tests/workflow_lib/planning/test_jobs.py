"""Which files each target asks for."""

from pathlib import Path

import pytest
from snakemake.exceptions import WorkflowError

from workflow.lib.planning.benchmark_jobs import benchmark_methods, benchmark_tables
from workflow.lib.planning.dataset_jobs import DatasetJobs, cleaned_folder
from workflow.lib.planning.experiment import Experiment
from workflow.lib.planning.paper_jobs import PaperJobs
from workflow.lib.planning.supplement_jobs import SupplementJobs


@pytest.mark.parametrize(
    ("overlay", "outputs"),
    [
        ({}, "table1 table2 figure1 figure2 figure3 figure4 figure5 figure6"),
        ({"models": ["nls"]}, "table1"),
        ({"models": ["parametric_ks"]}, "table2 figure6"),
        ({"models": ["burgers"], "methods": {"constant": ["sift"]}}, "table1 figure1"),
    ],
)
def test_the_paper_skips_what_the_experiment_leaves_out(config_with, overlay, outputs):
    files = PaperJobs(Experiment(config_with(**overlay))).outputs()
    assert {Path(file).stem for file in files} == {"scores", *outputs.split()}


def test_a_datasets_search_changes_its_library_but_not_its_cleaning():
    plain, cubic = (
        DatasetJobs({"tank": {"files": "a.nc", "search": search}}) for search in ({}, {"order": 3})
    )
    assert plain.outputs() == ["data/datasets/tank/sift.html"] and plain.sources("tank") == ["a.nc"]
    assert plain.library_file("tank", "sift") != cubic.library_file("tank", "sift")
    assert len({cleaned_folder("tank", j.analysis("tank", "sift")) for j in (plain, cubic)}) == 1
    assert cleaned_folder("tank", plain.analysis("tank", "str")) == "data/datasets/tank/runs"


def test_a_datasets_methods_share_a_library_just_where_their_settings_are_equal():
    def settings(**library):
        return {"library": library}

    own = {"rstr": settings(rows=9, time_width=3), "dlrsr": settings(time_width=3, rows=9)}
    jobs = DatasetJobs({"tank": {"files": "a.nc", "settings": own}})
    plain, robust, dlrsr = (jobs.analysis("tank", m) for m in ("str", "rstr", "dlrsr"))
    assert robust.library_name == dlrsr.library_name != plain.library_name
    assert repr(robust.library_job()) == repr(dlrsr.library_job())
    assert robust.regress_job() != dlrsr.regress_job()


def test_an_example_shares_the_papers_simulation_unless_it_has_runs(config_with):
    jobs = SupplementJobs(Experiment(config_with()))
    assert jobs.run_files("kdv") == ["data/simulated/kdv.nc"]
    slow, fast = jobs.run_files("both_solitons")
    assert [slow] == jobs.run_files("slow_soliton")
    assert jobs.run_named(Path(fast).stem)["parameters"]["speeds"] == [5]


def test_the_supplement_skips_a_study_without_blocks(config_with):
    outputs = SupplementJobs(
        Experiment(config_with(supplement={"studies": {"noise": []}}))
    ).outputs()
    stems = {Path(file).stem for file in outputs}
    assert "table_s9" in stems and not stems & {"noise", "figure_s14"}


def test_the_supplement_refuses_an_unknown_setting_of_a_variant(config_with):
    block = {"examples": ["kdv"], "variants": [{"method": "str", "regress": {"rige": 1}}]}
    jobs = SupplementJobs(Experiment(config_with(supplement={"studies": {"noise": [block]}})))
    with pytest.raises(WorkflowError, match=r"supplement.noise \(kdv\).*'rige'"):
        jobs.outputs()


def test_the_benchmarks_cover_each_size_and_method():
    section = {"sizes": {"small": {}}, "methods": {"constant": ["sift"], "varying": ["sgtr"]}}
    assert benchmark_tables(section, "api") == {"api": ["data/benchmarks/api/small.csv"]}
    assert [method["vary"] for method in benchmark_methods(section)] == [None, "t"]
