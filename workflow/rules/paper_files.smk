"""Which of the paper's tables and figures the configured experiment allows, and their inputs."""

LOW_RANK_MODELS = [model for model in ("burgers", "kdv", "ks") if model in config["models"]]
COEFFICIENT_MODELS = {"4": "parametric_burgers", "5": "advection_diffusion", "6": "parametric_ks"}
# Figures of a single run show the first seed, in the hardest scenario.
SHOWN_SEED = config["seeds"][0]
SHOWN_SCENARIO = max(config["scenarios"], key=SCENARIOS.index)


def title(model):
    return load_model(model).title


def table_models(table):
    """Table 1 has the models with constant coefficients, Table 2 those with varying ones."""
    return [model for model in config["models"] if bool(question(model)["vary"]) == (table == "2")]


def paper_outputs():
    figures = [n for n, model in COEFFICIENT_MODELS.items() if model in config["models"]]
    if LOW_RANK_MODELS:
        figures.append("1")
    if "burgers" in config["models"] and "dlrsr" in methods_for("burgers"):
        solvers = {recipe("burgers", s, "dlrsr").regress["solver"] for s in config["scenarios"]}
        figures += ["2", "3"] if solvers == {"lrstr"} else []
    return [
        "data/scores.csv",
        *(f"figures/table{table}.md" for table in "12" if table_models(table)),
        *(f"figures/figure{figure}{suffix}" for figure in figures for suffix in FORMATS),
    ]


def steps_inputs(_):
    shown = draw(SHOWN_SCENARIO, SHOWN_SEED)
    return {
        "observed": observed_file("burgers", shown),
        "cleaned": cleaned_file("burgers", shown, recipe("burgers", SHOWN_SCENARIO, "dlrsr")),
        "library": library_file("burgers", SHOWN_SCENARIO, shown, "dlrsr"),
        "result": result_file("burgers", SHOWN_SCENARIO, "dlrsr", SHOWN_SEED),
    }


def steps_options(_):
    options = recipe("burgers", SHOWN_SCENARIO, "dlrsr").regress
    return {name: value for name, value in options.items() if name != "solver"}


def coefficient_results(w):
    model = COEFFICIENT_MODELS[w.figure]
    return [result_file(model, SHOWN_SCENARIO, method, SHOWN_SEED) for method in methods_for(model)]
