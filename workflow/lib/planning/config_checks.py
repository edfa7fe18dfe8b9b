"""Refuse a faulty config before any job runs. The supplement checks its section on first use."""

from pdesift.core.errors import InputError
from pdesift.core.formulas import Formulas
from pdesift.models.definition import load_model
from workflow.lib.planning.dataset_jobs import DatasetJobs
from workflow.lib.planning.experiment import SCENARIOS, Experiment
from workflow.lib.planning.mistakes import (
    check_analysis,
    check_exponents,
    check_methods,
    check_schema,
    checking,
    read_schema,
)
from workflow.lib.planning.params import Section
from workflow.lib.planning.trial_jobs import TrialJobs


def check_config(config: Section) -> None:
    check_exponents(config)
    check_schema(config, read_schema("config"))
    _check_models(config)
    for kind, methods in config["methods"].items():
        check_methods(methods, "methods", kind)
    check_methods(config["breakdown"]["methods"], "breakdown", "methods")
    _check_sampling(config["sampling"])
    TrialJobs(config["generality"]["trials"]).check()
    _check_settings(Experiment(config))
    _check_datasets(DatasetJobs(config["datasets"]))


def _check_models(config: Section) -> None:
    for section in ("models", "simulation", "corruption", "settings"):
        for model in config[section]:
            if (section, model) != ("corruption", "default"):
                with checking(section, model):
                    load_model(model, **(config[section][model] if section == "simulation" else {}))
    for study in ("breakdown", "generality"):
        for model in config[study]["models"]:
            with checking(study, "models"):
                load_model(model)


def _check_sampling(section: Section) -> None:
    with checking("sampling"):
        for model in (*section["sweep"]["models"], section["cases"]["model"]):
            load_model(model)
    for name in section["intervals"]["models"]:
        with checking("sampling", "intervals", "equations", name):
            model, question = load_model(name), section["intervals"]["equations"].get(name)
            if question is None:
                raise InputError("Give this model an `equation` and its `truth`.")
            formulas = Formulas.parse(question["equation"], model.names, list(model.grid))
            if unknown := set(question["truth"]) - set(map(str, formulas.parameters)):
                raise InputError(f"{min(unknown)} is no parameter of the equation.")


def _check_settings(experiment: Experiment) -> None:
    for model, settings in experiment.config["settings"].items():
        named = settings.get("methods", {})
        check_methods(named, "settings", model, "methods")
        # The paper's own method takes all of a model's settings, whether or not it runs.
        for method in sorted({"dlrsr", *named, *experiment.methods(model)}):
            for scenario in SCENARIOS:
                with checking("settings", f"{model} ({method}, {scenario})"):
                    check_analysis(experiment.analysis(model, scenario, method))


def _check_datasets(datasets: DatasetJobs) -> None:
    for dataset, entry in datasets.entries.items():
        for method in (*datasets.methods(dataset), *entry.get("settings", {})):
            with checking("datasets", dataset):
                check_analysis(datasets.analysis(dataset, method))
