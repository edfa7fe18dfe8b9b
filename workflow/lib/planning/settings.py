"""The `settings:` section of the config.

The most specific setting wins: a method's over its model's, within each a scenario's over the
general one, and any of them over the module's default.
"""

from pdesift.methods import METHODS
from pdesift.pipeline import Pipeline
from pdesift.stages import STAGES
from workflow.lib.planning.params import Section


def configured_pipeline(of_model: Section, method: str, scenario: str) -> Pipeline:
    """`of_model` is one model's entry in the section."""
    of_method = of_model.get("methods", {}).get(method, {})
    merged = Pipeline(method).options
    for stage, (key, _) in STAGES.items():
        layers = [of_method, of_method.get(scenario, {})]
        if _follows_model(method, stage):
            layers = [of_model.get("default", {}), of_model.get(scenario, {}), *layers]
        for layer in layers:
            before, given = merged[stage], layer.get(stage, {})
            # Another module has other settings, so a change of module starts afresh.
            same_module = given.get(key, before[key]) == before[key]
            merged[stage] = (before if same_module else {}) | given
    return Pipeline(method, merged)


def configured_search(of_model: Section, method: str) -> dict[str, object]:
    shared = of_model.get("search", {}) if _follows_model(method, "library") else {}
    return {**shared, **of_model.get("methods", {}).get(method, {}).get("search", {})}


def _follows_model(method: str, stage: str) -> bool:
    """A model's settings are those of robust PCA, and of the pointwise library and its solvers."""
    cleaner, form, _ = METHODS[method]
    return cleaner == "rpca" if stage == "denoise" else form == "pointwise"
