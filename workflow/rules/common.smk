"""From config.yaml to each job's settings and files."""

import hashlib
import json
from functools import cache
from typing import NamedTuple

from pdesift.core.plugins import locate
from pdesift.methods import METHODS
from pdesift.models.definition import load_model
from pdesift.pipeline import stage_options
from pdesift.stages import PACKAGES, STAGES

ENV = str(ROOT / "envs" / "pdesift.yaml")
FORMATS = (".pdf", ".png")
SCENARIOS = ("clean", "u", "u_ut")


def plugin(stage, options):
    """The module that a stage loads by name."""
    return locate(PACKAGES, options[STAGES[stage].key])


def in_order(value):
    """Mappings sorted by key: Snakemake reruns a job whose params were merely reordered."""
    return json.loads(json.dumps(value, sort_keys=True))


def variant(module, *settings):
    """A file name for a module's output under these settings: equal settings share one file."""
    return f"{module}-{hashlib.sha256(json.dumps(settings).encode()).hexdigest()[:6]}"


class Recipe(NamedTuple):
    """The arguments of the three stages."""

    denoise: dict
    search: dict
    library: dict
    regress: dict

    @staticmethod
    def of(method, search, settings):
        return Recipe(search=in_order(search), **in_order(stage_options(method, settings)))

    @property
    def plugins(self):
        return [plugin(stage, getattr(self, stage)) for stage in STAGES]

    @property
    def cleaning_name(self):
        return variant(self.denoise["cleaner"], self.denoise)

    @property
    def library_name(self):
        return variant(self.library["form"], self.denoise, self.search, self.library)


def simulation_options(model):
    return in_order(config["simulation"].get(model, {}))


def corruption_options(model, scenario):
    options = config["corruption"]["default"] | config["corruption"].get(model, {})
    return in_order(options | ({"rate_outliers": 0} if scenario == "u" else {}))


def model_modules(model, options=None):
    """The model's file, and its integrator unless it brings a solver of its own."""
    definition = load_model(model, **(simulation_options(model) if options is None else options))
    integrator = [] if definition.solver else [f"pdesift.dynamics.simulation.{definition.integrator}"]
    return [f"pdesift.models.{model}", *integrator]


def method_modules(method, settings=None):
    """The modules that a method loads by name."""
    return Recipe.of(method, {}, settings).plugins


@cache
def question(model):
    """What a user would have to say of this model's data, and all that sift is told of it."""
    equation = load_model(model, **simulation_options(model)).truth()[0]
    second_order = len(equation.lhs.derivative) == 2
    return {"vary": equation.varies_along, "lhs": str(equation.lhs) if second_order else None}


def methods_for(model):
    return config["methods"]["varying" if question(model)["vary"] else "constant"]


@cache
def recipe(model, scenario, method):
    """A method's settings for one model and scenario, merged as config.yaml describes."""
    shared = config["settings"].get(model, {})
    own = shared.get("methods", {}).get(method, {})
    cleaner, form, _ = METHODS[method]
    pointwise = form == "pointwise"
    takes_shared = {"denoise": cleaner == "rpca", "library": pointwise, "regress": pointwise}
    settings = {}
    for stage, (key, *_) in STAGES.items():
        options = stage_options(method)[stage]
        layers = [shared.get("default", {}), shared.get(scenario, {})] if takes_shared[stage] else []
        for layer in (*layers, own, own.get(scenario, {})):
            given = layer.get(stage, {})
            # Another module has other settings, so a change of module starts afresh.
            options = (options if given.get(key, options[key]) == options[key] else {}) | given
        settings[stage] = options
    search = question(model) | (shared.get("search", {}) if pointwise else {})
    return Recipe.of(method, search | own.get("search", {}), settings)


def recipe_named(name, recipes):
    """The recipe behind the name of a denoised file or a library."""
    for found in recipes:
        if name in (found.cleaning_name, found.library_name):
            return found
    raise WorkflowError(f"No method's settings give the name {name}.")


@cache
def named_recipe(model, name):
    return recipe_named(name, (recipe(model, s, method) for s in SCENARIOS for method in METHODS))


def draw(scenario, seed):
    """Clean data is the same for every seed, so its work is done once."""
    return "exact" if scenario == "clean" else f"seed{seed}"


def observed_file(model, draw):
    """The field that methods are given. The scenarios `u` and `u_ut` have the same one."""
    if draw == "exact":
        return f"data/simulated/{model}.nc"
    return f"data/corrupted/{model}/u/{draw}.nc"


def cleaned_file(model, draw, recipe):
    if recipe.denoise["cleaner"] == "none":
        return observed_file(model, draw)
    return f"data/denoised/{model}/{draw}/{recipe.cleaning_name}.nc"


def library_inputs(w):
    files = {"runs": cleaned_file(w.model, w.draw, named_recipe(w.model, w.name))}
    if w.scenario == "u_ut":
        files["outliers"] = f"data/corrupted/{w.model}/u_ut/{w.draw}.nc"
    return files


def library_file(model, scenario, draw, method):
    name = recipe(model, scenario, method).library_name
    return f"data/libraries/{model}/{scenario}/{draw}/{name}.nc"


def result_file(model, scenario, method, seed):
    return f"data/results/{model}/{scenario}/{draw(scenario, seed)}/{method}.json"


def stage_job(stage, recipe, *plugins):
    """The one param of a stage's job: its options, the modules to load, and their hash."""
    options = getattr(recipe, stage)
    plugins = [plugin(stage, options), *plugins]
    if stage == "regress":
        plugins.append(plugin("library", recipe.library))
    job = {"options": options, "plugins": plugins}
    if stage == "library":
        return job | {"search": recipe.search, "code": script_digest("build_library", *plugins)}
    return job | {"code": script_digest(stage, *plugins)}


def library_job(w):
    found = named_recipe(w.model, w.name)
    # The cleaner also gets to see a corrupted rate, if it has a way to clean one.
    cleaner = [plugin("denoise", found.denoise)] if w.scenario == "u_ut" else []
    return stage_job("library", found, *cleaner)


def trials():
    """The rows of data/scores.csv."""
    return [
        {
            "model": model,
            "scenario": scenario,
            "method": method,
            "seed": seed,
            "result": result_file(model, scenario, method, seed),
        }
        for model in config["models"]
        for scenario in config["scenarios"]
        for method in methods_for(model)
        for seed in config["seeds"]
    ]
