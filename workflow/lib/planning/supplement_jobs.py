"""From the `supplement:` section to each job's trials and files."""

from functools import cached_property
from typing import Any

from snakemake.exceptions import WorkflowError
from snakemake.io import report

from pdesift.models.definition import load_model
from pdesift.pipeline import Pipeline
from workflow.lib.planning.analysis import Analysis
from workflow.lib.planning.digest import script_digest
from workflow.lib.planning.experiment import Experiment, model_module, model_title
from workflow.lib.planning.mistakes import (
    check_analysis,
    check_methods,
    check_schema,
    checking,
    read_schema,
)
from workflow.lib.planning.params import hashed_name, in_order
from workflow.lib.planning.paths import FIGURE_SUFFIXES
from workflow.lib.planning.supplement_trials import Trial, plan_trials

# By the numbers of the supplement's own tables and figures.
EXAMPLES = {
    "2": "kdv",
    "3": "burgers",
    "4": "harmonic_oscillator",
    "5": "nls",
    "6": "ks",
    "7": "reaction_diffusion",
    "8": "navier_stokes",
}
WALKS = {"10": "plain_walk", "11": "biased_walk"}
MISIDENTIFIED = {"12": "ks", "13": "nls"}
# The tables that are not named after their study.
PAGES = {"grids": "table_s9"}


def page_study(page: str) -> str:
    return next((study for study, name in PAGES.items() if name == page), page)


def supplement_figure(name: str) -> list[str]:
    """A figure's two outputs, of which the PNG goes into Snakemake's report."""
    stem = f"figures/supplement/{name}"
    return [f"{stem}.pdf", report(f"{stem}.png", category="PDE-FIND supplement")]


class SupplementJobs:
    def __init__(self, experiment: Experiment) -> None:
        self.experiment, self.section = experiment, experiment.config["supplement"]

    @cached_property
    def trials(self) -> dict[tuple[str, str, str], list[Trial]]:
        """The trials of each job, by study, example and library form.

        The section is checked here, on first use, so that other targets do not wait for that.
        """
        self._check_section()
        jobs: dict[tuple[str, str, str], list[Trial]] = {}
        with checking("supplement", "studies"):
            for trial in plan_trials(self.section):
                key = (trial["study"], trial["example"], trial["settings"]["library"]["form"])
                jobs.setdefault(key, []).append(in_order(trial))
        for (study, example, _), trials in jobs.items():
            with checking("supplement", f"{study} ({example})"):
                for trial in trials:
                    check_analysis(_analysis(trial))
        return jobs

    def outputs(self) -> list[str]:
        """Every table and figure that the configured studies allow."""
        studies = self.studies()
        numbers = [n for n, example in EXAMPLES.items() if self.records("table_s1", example)]
        tables = [
            *(PAGES.get(study, study) for study in studies),
            *(f"table_s{n}" for n in numbers),
        ]
        numbers += ["9", *WALKS]
        numbers += [n for n, e in MISIDENTIFIED.items() if self.records("incomplete_library", e)]
        numbers += ["14"] if self.records("noise", "burgers") else []
        figures = [f"figure_s{number}" for number in numbers]
        figures += [
            study for study in ("random_walk", "solvers", "derivatives") if study in studies
        ]
        return [
            "data/supplement_scores.csv",
            *(f"figures/supplement/{table}.md" for table in tables),
            *(f"figures/supplement/{f}{suffix}" for f in figures for suffix in FIGURE_SUFFIXES),
        ]

    def studies(self) -> list[str]:
        return [*dict.fromkeys(study for study, *_ in self.trials), "random_walk"]

    def records(self, study: str, example: str | None = None) -> list[str]:
        """The files with the records of a study, or of one of its examples."""
        if study == "random_walk":
            walks, methods = self.section["walks"]["drifts"], self.section["methods"]
            return [f"data/supplement/walks/{walk}/{m}.json" for walk in walks for m in methods]
        jobs = (job for job in self.trials if job[0] == study and example in (None, job[1]))
        return [f"data/supplement/trials/{'/'.join(job)}.json" for job in jobs]

    def trials_job(self, study: str, example: str, form: str) -> dict[str, Any]:
        trials, entry = self.trials[study, example, form], self.section["examples"][example]
        plugins = sorted({module for trial in trials for module in _analysis(trial).plugins()})
        return {
            "trials": trials,
            "model": self.model(example),
            **in_order({key: entry.get(key) for key in ("truth", "window")}),
            "plugins": plugins,
            "code": script_digest("run_trials", model_module(entry["model"]), *plugins),
        }

    def runs(self, example: str) -> list[dict[str, Any]]:
        """The options of each run's simulation."""
        entry = self.section["examples"][example]
        return in_order(entry.get("runs", [self.experiment.simulation(entry["model"])]))

    def run_files(self, example: str) -> list[str]:
        """An example without `runs` shares the paper's simulation."""
        entry = self.section["examples"][example]
        if "runs" not in entry:
            return [f"data/simulated/{entry['model']}.nc"]
        names = (hashed_name("run", options) for options in self.runs(example))
        return [f"data/supplement/simulated/{entry['model']}/{name}.nc" for name in names]

    def run_named(self, name: str) -> dict[str, Any]:
        for example in self.section["examples"]:
            for options in self.runs(example):
                if hashed_name("run", options) == name:
                    return options
        raise WorkflowError(f"No example's run has the name {name}.")

    def model(self, example: str) -> dict[str, Any]:
        """The arguments of `load_model`."""
        return {"name": self.section["examples"][example]["model"], **self.runs(example)[0]}

    def title(self, example: str) -> str:
        return model_title(self.model(example)["name"])

    def models(self, study: str) -> dict[str, dict[str, Any]]:
        """`model` for each of a study's examples."""
        used = {example for of_study, example, _ in self.trials if of_study == study}
        return {name: self.model(name) for name in self.section["examples"] if name in used}

    def study_digest(self, script: str, study: str) -> str:
        """The digest of a script that loads the models of a study."""
        return script_digest(
            script, *(model_module(m["name"]) for m in self.models(study).values())
        )

    def _check_section(self) -> None:
        schema = read_schema("supplement")
        schema["$defs"] = read_schema("config")["$defs"] | schema["$defs"]
        check_schema(self.section, schema, "supplement")
        check_methods(self.section["methods"], "supplement", "methods")
        for example, entry in self.section["examples"].items():
            with checking("supplement", "examples", example):
                for options in self.runs(example):
                    load_model(entry["model"], **options)


def _analysis(trial: Trial) -> Analysis:
    return Analysis(Pipeline(trial["method"], trial["settings"]), trial["search"])
