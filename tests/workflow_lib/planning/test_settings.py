import pytest

from workflow.lib.planning.settings import configured_pipeline, configured_search


def penalty(value):
    return {"regress": {"penalty": value}}


@pytest.mark.parametrize(
    ("of_model", "winner"),
    [
        ({}, None),
        ({"default": penalty(1), "clean": penalty(9)}, 1),
        ({"u": penalty(2), "default": penalty(1)}, 2),
        ({"methods": {"str": penalty(3), "rstr": penalty(9)}, "u": penalty(2)}, 3),
        ({"methods": {"str": {"u": penalty(4), **penalty(3)}}, "u": penalty(2)}, 4),
    ],
)
def test_the_most_specific_setting_wins(of_model, winner):
    assert configured_pipeline(of_model, "str", "u").options["regress"].get("penalty") == winner


def test_settings_that_do_not_clash_add_up():
    of_model = {"default": {"regress": {"ridge": 1}}, "methods": {"str": penalty(3)}}
    options = configured_pipeline(of_model, "str", "u").options["regress"]
    assert options == {"solver": "stridge", "ridge": 1, "penalty": 3}


def test_a_change_of_module_drops_the_old_modules_settings():
    own = {"denoise": {"cleaner": "svd"}}
    of_model = {"default": {"denoise": {"sparsity": 10}}, "methods": {"rstr": own}}
    assert configured_pipeline(of_model, "rstr", "u").options["denoise"] == {"cleaner": "svd"}


@pytest.mark.parametrize(
    ("method", "stages"),
    [
        ("dlrsr", {"denoise", "library", "regress"}),
        ("str", {"library", "regress"}),
        ("sift", set()),
    ],
)
def test_a_models_settings_reach_only_the_papers_modules(method, stages):
    marked = {stage: {"marked": True} for stage in ("denoise", "library", "regress")}
    of_model = {"default": marked, "search": {"order": 2}}
    options = configured_pipeline(of_model, method, "u").options
    assert {stage for stage in options if "marked" in options[stage]} == stages
    assert configured_search(of_model, method) == ({"order": 2} if stages else {})


def test_a_methods_search_wins_over_its_models():
    of_model = {"search": {"order": 2, "degree": 2}, "methods": {"str": {"search": {"order": 3}}}}
    assert configured_search(of_model, "str") == {"order": 3, "degree": 2}
