"""The jobs from a model's simulation to its scores, over scenarios, seeds and methods."""

from functools import cache
from typing import Any

from pdesift.methods import METHODS
from pdesift.models.definition import load_model
from workflow.lib.planning.analysis import Analysis, analysis_named
from workflow.lib.planning.params import Section, in_order
from workflow.lib.planning.settings import configured_pipeline, configured_search

# From the easiest to the hardest.
SCENARIOS = ("clean", "u", "u_ut")


def model_module(model: str) -> str:
    return f"pdesift.models.{model}"


def integrator_module(integrator: str) -> str:
    return f"pdesift.dynamics.simulation.{integrator}"


def simulation_modules(model: str, options: Section) -> list[str]:
    """The model's file, and its integrator unless it brings a solver of its own."""
    definition = load_model(model, **options)
    integrators = [] if definition.solver else [integrator_module(definition.integrator)]
    return [model_module(model), *integrators]


def model_title(model: str) -> str:
    return load_model(model).title


def draw_name(scenario: str, seed: int) -> str:
    """Clean data is the same for every seed, so its work is done once."""
    return "exact" if scenario == "clean" else f"seed{seed}"


def observed_file(model: str, draw: str) -> str:
    """The field that methods are given. The scenarios `u` and `u_ut` have the same one."""
    if draw == "exact":
        return f"data/simulated/{model}.nc"
    return f"data/corrupted/{model}/u/{draw}.nc"


def cleaned_file(model: str, draw: str, analysis: Analysis) -> str:
    if not analysis.cleans:
        return observed_file(model, draw)
    return f"data/denoised/{model}/{draw}/{analysis.cleaning_name}.nc"


def result_file(model: str, scenario: str, method: str, seed: int) -> str:
    return f"data/results/{model}/{scenario}/{draw_name(scenario, seed)}/{method}.json"


class Experiment:
    def __init__(self, config: Section) -> None:
        self.config = config
        # Snakemake asks for each job's inputs and params many times over.
        self.question = cache(self._question)
        self.analysis = cache(self._analysis)
        self.analysis_named = cache(self._analysis_named)

    def simulation(self, model: str) -> dict[str, Any]:
        """The arguments of `simulate`."""
        return in_order(self.config["simulation"].get(model, {}))

    def corruption(self, model: str, scenario: str) -> dict[str, Any]:
        """The arguments of `corrupt`."""
        options = self.config["corruption"]["default"] | self.config["corruption"].get(model, {})
        return in_order(options | ({"rate_outliers": 0} if scenario == "u" else {}))

    def methods(self, model: str) -> list[str]:
        return self.config["methods"]["varying" if self.question(model)["vary"] else "constant"]

    def library_inputs(self, model: str, scenario: str, draw: str, name: str) -> dict[str, str]:
        files = {"runs": cleaned_file(model, draw, self.analysis_named(model, name))}
        if scenario == "u_ut":
            files["outliers"] = f"data/corrupted/{model}/u_ut/{draw}.nc"
        return files

    def library_file(self, model: str, scenario: str, draw: str, method: str) -> str:
        name = self.analysis(model, scenario, method).library_name
        return f"data/libraries/{model}/{scenario}/{draw}/{name}.nc"

    def trials(self) -> list[dict[str, Any]]:
        """The rows of data/scores.csv."""
        return [
            {
                "model": model,
                "scenario": scenario,
                "method": method,
                "seed": seed,
                "result": result_file(model, scenario, method, seed),
            }
            for model in self.config["models"]
            for scenario in self.config["scenarios"]
            for method in self.methods(model)
            for seed in self.config["seeds"]
        ]

    def _question(self, model: str) -> dict[str, str | None]:
        """What a user would have to say of this model's data, and all that sift is told of it."""
        equation = load_model(model, **self.simulation(model)).truth()[0]
        second_order = len(equation.lhs.derivative) == 2
        return {
            "vary": ",".join(equation.grid) or None,
            "lhs": str(equation.lhs) if second_order else None,
        }

    def _analysis(self, model: str, scenario: str, method: str) -> Analysis:
        of_model = self.config["settings"].get(model, {})
        pipeline = configured_pipeline(of_model, method, scenario)
        return Analysis(pipeline, self.question(model) | configured_search(of_model, method))

    def _analysis_named(self, model: str, name: str) -> Analysis:
        analyses = (self.analysis(model, s, method) for s in SCENARIOS for method in METHODS)
        return analysis_named(name, analyses)
