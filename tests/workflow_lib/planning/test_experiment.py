import pytest
from snakemake.exceptions import WorkflowError

from workflow.lib.planning.experiment import Experiment


def test_methods_share_a_file_just_where_their_settings_are_equal(config_with):
    experiment = Experiment(config_with())
    plain, robust, dlrsr = (experiment.analysis("kdv", "u", m) for m in ("str", "rstr", "dlrsr"))
    assert robust.library_name == dlrsr.library_name != plain.library_name
    assert robust.library_job() == dlrsr.library_job()
    assert robust.regress_job() != dlrsr.regress_job()


def test_the_order_of_keys_changes_neither_a_name_nor_a_param(config_with):
    def analysis(**library):
        config = config_with(settings={"kdv": {"default": {"library": library}}})
        return Experiment(config).analysis("kdv", "u", "str")

    one, other = analysis(rows=9, time_width=3), analysis(time_width=3, rows=9)
    assert one.library_name == other.library_name
    assert repr(one.library_job()) == repr(other.library_job())


def test_a_librarys_name_leads_back_to_its_inputs(config_with):
    experiment = Experiment(config_with())
    name = experiment.analysis("kdv", "u_ut", "str").library_name
    assert experiment.library_inputs("kdv", "u_ut", "seed1", name) == {
        "runs": "data/corrupted/kdv/u/seed1.nc",
        "outliers": "data/corrupted/kdv/u_ut/seed1.nc",
    }
    with pytest.raises(WorkflowError, match="pointwise-000000"):
        experiment.analysis_named("kdv", "pointwise-000000")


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
