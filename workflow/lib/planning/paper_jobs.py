"""Which of the DLrSR paper's tables and figures an experiment allows, and their inputs."""

from typing import Any

from workflow.lib.planning.experiment import (
    SCENARIOS,
    Experiment,
    cleaned_file,
    draw_name,
    library_file,
    model_title,
    observed_file,
    result_file,
)
from workflow.lib.planning.params import in_order
from workflow.lib.planning.paths import FIGURE_SUFFIXES

# By the number of their figure.
COEFFICIENT_MODELS = {"4": "parametric_burgers", "5": "advection_diffusion", "6": "parametric_ks"}


class PaperJobs:
    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self.models, self.scenarios = experiment.config["models"], experiment.config["scenarios"]
        self.low_rank_models = [m for m in ("burgers", "kdv", "ks") if m in self.models]
        # Figures of a single run show the first seed, in the hardest scenario.
        self.seed = experiment.config["seeds"][0]
        self.scenario = max(self.scenarios, key=SCENARIOS.index)
        self.draw = draw_name(self.scenario, self.seed)

    def outputs(self) -> list[str]:
        figures = [number for number, model in COEFFICIENT_MODELS.items() if model in self.models]
        figures += ["1"] if self.low_rank_models else []
        figures += ["2", "3"] if self._runs_lrstr_on_burgers() else []
        return [
            "data/scores.csv",
            *(f"figures/table{table}.md" for table in "12" if self.table_titles(table)),
            *(f"figures/figure{n}{suffix}" for n in figures for suffix in FIGURE_SUFFIXES),
        ]

    def table_titles(self, table: str) -> dict[str, str]:
        """Table 1 has the models with constant coefficients, Table 2 those with varying ones."""
        return {
            model: model_title(model)
            for model in self.models
            if bool(self.experiment.question(model)["vary"]) == (table == "2")
        }

    def steps_inputs(self) -> dict[str, str]:
        analysis = self.experiment.analysis("burgers", self.scenario, "dlrsr")
        return {
            "observed": observed_file("burgers", self.draw),
            "cleaned": cleaned_file("burgers", self.draw, analysis),
            "library": library_file("burgers", self.scenario, "dlrsr", self.draw),
            "result": result_file("burgers", self.scenario, "dlrsr", self.draw),
        }

    def steps_options(self) -> dict[str, Any]:
        """The settings of LrSTR."""
        options = self.experiment.analysis("burgers", self.scenario, "dlrsr").pipeline.options
        return in_order({k: value for k, value in options["regress"].items() if k != "solver"})

    def convergence_inputs(self) -> dict[str, str]:
        return {
            s: result_file("burgers", s, "dlrsr", draw_name(s, self.seed)) for s in self.scenarios
        }

    def coefficient_inputs(self, figure: str) -> list[str]:
        model = COEFFICIENT_MODELS[figure]
        methods = self.experiment.methods(model)
        return [result_file(model, self.scenario, method, self.draw) for method in methods]

    def _runs_lrstr_on_burgers(self) -> bool:
        if "burgers" not in self.models or "dlrsr" not in self.experiment.methods("burgers"):
            return False
        analyses = (self.experiment.analysis("burgers", s, "dlrsr") for s in self.scenarios)
        return all(analysis.module("regress") == "lrstr" for analysis in analyses)
