"""The jobs from a model's simulation to its scores, over scenarios, seeds and methods."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from pdesift.methods import METHODS
from pdesift.models.definition import load_model
from workflow.lib.planning.analysis import Analysis, analysis_named
from workflow.lib.planning.digest import script_digest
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


def draw_scenarios(draw: str) -> tuple[str, ...]:
    return SCENARIOS[:1] if draw == "exact" else SCENARIOS[1:]


def observed_file(model: str, draw: str) -> str:
    """The field that methods are given. The scenarios `u` and `u_ut` have the same one."""
    if draw == "exact":
        return f"data/simulated/{model}.nc"
    return f"data/corrupted/{model}/u/{draw}.nc"


def cleaned_file(model: str, draw: str, analysis: Analysis) -> str:
    if not analysis.cleans:
        return observed_file(model, draw)
    return f"data/denoised/{model}/{draw}/{analysis.cleaning_name}.nc"


def library_file(model: str, scenario: str, method: str, draw: str) -> str:
    return f"data/libraries/{model}/{scenario}/{draw}/{method}.nc"


def result_file(model: str, scenario: str, method: str, draw: str) -> str:
    return f"data/results/{model}/{scenario}/{draw}/{method}.json"


def identify_outputs(scenarios: Iterable[str]) -> dict[str, list[str]]:
    """By scenario, the patterns of its library and its result."""
    return {
        scenario: [
            f("{model}", scenario, "{method}", "{draw}") for f in (library_file, result_file)
        ]
        for scenario in scenarios
    }


class Experiment:
    def __init__(self, config: Section) -> None:
        self.config = config
        # Snakemake asks for each job's inputs and params many times over.
        self.question = cache(self._question)
        self.analysis = cache(self._analysis)
        self.analysis_named = cache(self._analysis_named)
        self.identify_job = cache(self._identify_job)

    def simulation(self, model: str) -> dict[str, Any]:
        """The arguments of `simulate`."""
        return in_order(self.config["simulation"].get(model, {}))

    def corruption(self, model: str, scenario: str) -> dict[str, Any]:
        """The arguments of `corrupt`."""
        options = self.config["corruption"]["default"] | self.config["corruption"].get(model, {})
        return in_order(options | ({"rate_outliers": 0} if scenario == "u" else {}))

    def methods(self, model: str) -> list[str]:
        return self.config["methods"]["varying" if self.question(model)["vary"] else "constant"]

    def outlier_scenarios(self) -> list[str]:
        return [scenario for scenario in SCENARIOS[1:] if scenario in self.config["scenarios"]]

    def identify_inputs(self, model: str, draw: str, method: str) -> dict[str, str]:
        """The cleaned field by scenario, and the `outliers` of the rate."""
        analyses = self._analyses(model, draw, method)
        files = {s: cleaned_file(model, draw, analysis) for s, analysis in analyses.items()}
        if "u_ut" in analyses:
            files["outliers"] = f"data/corrupted/{model}/u_ut/{draw}.nc"
        return files

    def trials(self) -> list[dict[str, Any]]:
        """The rows of data/scores.csv."""
        return [
            {
                "model": model,
                "scenario": scenario,
                "method": method,
                "seed": seed,
                "result": result_file(model, scenario, method, draw_name(scenario, seed)),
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

    def _analyses(self, model: str, draw: str, method: str) -> dict[str, Analysis]:
        """By scenario, wanted or not: a job's inputs and params must outlast a drop of one."""
        return {s: self.analysis(model, s, method) for s in draw_scenarios(draw)}

    def _identify_job(self, model: str, draw: str, method: str) -> dict[str, Any]:
        analyses = self._analyses(model, draw, method)
        plugins = {
            p for analysis in analyses.values() for p in analysis.plugins("library", "regress")
        }
        if "u_ut" in analyses:
            # The cleaner also gets to see a corrupted rate, if it has a way to clean one.
            plugins.update(analyses["u_ut"].plugins("denoise"))
        return {
            "analyses": {scenario: analysis.arguments() for scenario, analysis in analyses.items()},
            "plugins": sorted(plugins),
            "code": script_digest("identify", *sorted(plugins)),
        }
