"""Refuse a faulty config before any job runs, with one line that names the place and the cause."""

import re
from contextlib import contextmanager

import yaml
from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from pdesift.core.errors import InputError
from pdesift.core.search import Search


@contextmanager
def checking(*keys):
    try:
        yield
    except InputError as error:
        place = ".".join(map(str, keys)) or "its top level"
        raise WorkflowError(f"Mistake in the config, at {place}: {error}") from None


def check_config():
    check_exponents(config)
    schema = yaml.safe_load((ROOT / "workflow" / "config.schema.yaml").read_text())
    check_schema(config, schema)
    for section in ("models", "simulation", "corruption", "settings"):
        for model in config[section]:
            if (section, model) != ("corruption", "default"):
                with checking(section, model):
                    load_model(model, **(simulation_options(model) if section == "simulation" else {}))
    for kind, methods in config["methods"].items():
        check_methods(methods, "methods", kind)
    for model, settings in config["settings"].items():
        named = settings.get("methods", {})
        check_methods(named, "settings", model, "methods")
        # The paper's own method takes all of a model's shared settings, whether or not it runs.
        for method in sorted({"dlrsr", *named, *methods_for(model)}):
            for scenario in SCENARIOS:
                with checking("settings", f"{model} ({method}, {scenario})"):
                    check_recipe(recipe(model, scenario, method))
    for study in ("breakdown", "generality"):
        for model in config[study]["models"]:
            with checking(study, "models"):
                load_model(model)
    check_methods(config["breakdown"]["methods"], "breakdown", "methods")
    for dataset, entry in config["datasets"].items():
        for method in (*dataset_methods(dataset), *entry.get("settings", {})):
            with checking("datasets", dataset):
                check_recipe(dataset_recipe(dataset, method))


def check_schema(section, schema, *keys):
    # Snakemake's own `validate` would bury the cause under a print of the whole config.
    if error := best_match(Draft202012Validator(schema).iter_errors(section)):
        with checking(*keys, *error.absolute_path):
            raise InputError(error.message)


def check_exponents(value, *keys):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            check_exponents(item, *keys, key)
    elif isinstance(value, str) and re.fullmatch(r"[-+]?[\d.]+[eE][-+]?\d+", value):
        with checking(*keys):
            raise InputError(f"YAML reads {value} as text. Write it like 1.0e-3 or 1.0e+3.")


def check_methods(methods, *keys):
    with checking(*keys):
        for method in methods:
            stage_options(method)


def check_recipe(recipe):
    Search(**recipe.search)
    for name, stage in STAGES.items():
        options = getattr(recipe, name)
        # A method's own modules need no check, which saves importing them.
        if len(options) > 1 or not any(options[stage.key] in m for m in METHODS.values()):
            stage.settings(options)
