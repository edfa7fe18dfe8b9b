import pytest
from snakemake.exceptions import WorkflowError

from workflow.lib.planning.experiment import Experiment


def test_methods_share_a_cleaning_just_where_their_settings_are_equal(config_with):
    experiment = Experiment(config_with())
    plain, robust, dlrsr = (
        experiment.identify_inputs("kdv", "seed0", method) for method in ("str", "rstr", "dlrsr")
    )
    assert robust == dlrsr != plain
    assert robust["u"] == robust["u_ut"]


def test_a_scenario_with_settings_of_its_own_has_its_own_cleaning(config_with):
    experiment = Experiment(config_with(settings={"nls": {"u_ut": {"denoise": {"sparsity": 2}}}}))
    files = experiment.identify_inputs("nls", "seed0", "dlrsr")
    assert files["u"] != files["u_ut"]


def test_the_order_of_keys_changes_no_param(config_with):
    def job(**library):
        config = config_with(settings={"kdv": {"default": {"library": library}}})
        return Experiment(config).identify_job("kdv", "seed0", "str")

    assert repr(job(rows=9, time_width=3)) == repr(job(time_width=3, rows=9))


def test_only_a_seeds_job_needs_outliers(config_with):
    experiment = Experiment(config_with())
    assert experiment.identify_inputs("kdv", "exact", "str") == {"clean": "data/simulated/kdv.nc"}
    assert experiment.identify_inputs("kdv", "seed1", "str") == {
        "u": "data/corrupted/kdv/u/seed1.nc",
        "u_ut": "data/corrupted/kdv/u/seed1.nc",
        "outliers": "data/corrupted/kdv/u_ut/seed1.nc",
    }


def test_a_cleanings_name_leads_back_to_its_settings(config_with):
    experiment = Experiment(config_with())
    analysis = experiment.analysis("nls", "u", "dlrsr")
    named = experiment.analysis_named("nls", analysis.cleaning_name)
    assert named.denoise_job() == analysis.denoise_job()
    with pytest.raises(WorkflowError, match="rpca-000000"):
        experiment.analysis_named("nls", "rpca-000000")


def test_clean_data_is_worked_on_once_for_all_seeds(config_with):
    trials = Experiment(config_with(models=["kdv"], scenarios=["clean"])).trials()
    assert (len(trials), len({trial["result"] for trial in trials})) == (12, 4)


def test_only_the_last_scenario_has_outliers_in_the_rate(config_with):
    experiment = Experiment(config_with())
    assert experiment.corruption("nls", "u") == {"outliers": 0.02, "rate_outliers": 0, "share": 0.1}
    assert experiment.corruption("nls", "u_ut")["rate_outliers"] == 1


def test_sift_is_told_only_the_kind_of_equation(config_with):
    experiment = Experiment(config_with())
    assert experiment.analysis("parametric_ks", "u", "sift").search == {"vary": "x", "lhs": None}
    assert experiment.analysis("damped_wave", "u", "sift").search == {"vary": None, "lhs": "u_tt"}
