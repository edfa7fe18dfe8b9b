"""From the `supplement` section to each job's trials and files."""

from workflow.lib.studies.supplement.plan import plan_trials

SUPPLEMENT = config["supplement"]
SUPPLEMENT_PUBLISHED = ROOT / "workflow" / "published" / "pde_find.yaml"
# The numbers of the supplement's own tables and figures.
STUDY_TABLES = {"grids": "table_s9"}
EXAMPLE_NUMBERS = {
    "kdv": 2,
    "burgers": 3,
    "harmonic_oscillator": 4,
    "nls": 5,
    "ks": 6,
    "reaction_diffusion": 7,
    "navier_stokes": 8,
}
NUMBERED_EXAMPLES = {str(number): example for example, number in EXAMPLE_NUMBERS.items()}
WALK_FIGURES = {"10": "plain_walk", "11": "biased_walk"}
MISIDENTIFIED = {"12": "ks", "13": "nls"}


@cache
def supplement_jobs():
    """The trials of each (study, example, library form). The section is checked on first use, so
    that other targets do not wait for that."""
    check_supplement()
    jobs = {}
    with checking("supplement", "studies"):
        for trial in plan_trials(SUPPLEMENT):
            form = trial["settings"]["library"]["form"]
            jobs.setdefault((trial["study"], trial["example"], form), []).append(in_order(trial))
    for (study, example, _), job in jobs.items():
        with checking("supplement", f"{study} ({example})"):
            for recipe in {repr(r): r for r in map(trial_recipe, job)}.values():
                check_recipe(recipe)
    return jobs


def check_supplement():
    shared, schema = (
        yaml.safe_load((ROOT / "workflow" / f"{name}.schema.yaml").read_text())
        for name in ("config", "supplement")
    )
    check_schema(SUPPLEMENT, schema | {"$defs": shared["$defs"] | schema["$defs"]}, "supplement")
    check_methods(SUPPLEMENT["methods"], "supplement", "methods")
    for example, entry in SUPPLEMENT["examples"].items():
        with checking("supplement", "examples", example):
            for options in example_runs(example):
                load_model(entry["model"], **options)


def trial_recipe(trial):
    return Recipe.of(trial["method"], trial["search"], trial["settings"])


def example_runs(example):
    """The options of each run's simulation."""
    entry = SUPPLEMENT["examples"][example]
    return in_order(entry.get("runs", [simulation_options(entry["model"])]))


def example_files(example):
    """An example without `runs` shares the paper's simulation."""
    entry = SUPPLEMENT["examples"][example]
    if "runs" not in entry:
        return [f"data/simulated/{entry['model']}.nc"]
    names = (variant("run", options) for options in example_runs(example))
    return [f"data/supplement/simulated/{entry['model']}/{name}.nc" for name in names]


def named_run(w):
    for example in SUPPLEMENT["examples"]:
        for options in example_runs(example):
            if variant("run", options) == w.name:
                return options
    raise WorkflowError(f"No example's run has the name {w.name}.")


def example_model(example):
    """The arguments of `load_model`."""
    return {"name": SUPPLEMENT["examples"][example]["model"], **example_runs(example)[0]}


def example_models(*studies):
    used = {example for study, example, _ in supplement_jobs() if study in studies}
    return {name: example_model(name) for name in SUPPLEMENT["examples"] if name in used}


def models_digest(script, *studies):
    modules = (f"pdesift.models.{model['name']}" for model in example_models(*studies).values())
    return script_digest(script, *modules)


def trials_job(w):
    trials, entry = supplement_jobs()[w.study, w.example, w.form], SUPPLEMENT["examples"][w.example]
    plugins = sorted({module for trial in trials for module in trial_recipe(trial).plugins})
    return {
        "trials": trials,
        "model": example_model(w.example),
        **in_order({key: entry.get(key) for key in ("truth", "window")}),
        "plugins": plugins,
        "code": script_digest("run_trials", f"pdesift.models.{entry['model']}", *plugins),
    }


def study_records(study, example=None):
    if study == "random_walk":
        return expand(
            "data/supplement/walks/{walk}/{method}.json",
            walk=SUPPLEMENT["walks"]["drifts"],
            method=SUPPLEMENT["methods"],
        )
    jobs = (job for job in supplement_jobs() if job[0] == study and example in (None, job[1]))
    return [f"data/supplement/trials/{'/'.join(job)}.json" for job in jobs]


def supplement_studies():
    return [*dict.fromkeys(study for study, *_ in supplement_jobs()), "random_walk"]


def table_study(w):
    return next((study for study, name in STUDY_TABLES.items() if name == w.page), w.page)


def supplement_outputs(_):
    """Every table and figure that the configured studies allow."""
    studies = supplement_studies()
    numbers = [n for example, n in EXAMPLE_NUMBERS.items() if study_records("table_s1", example)]
    tables = [STUDY_TABLES.get(study, study) for study in studies]
    tables += [f"table_s{number}" for number in numbers]
    numbers += [9, *WALK_FIGURES]
    numbers += [n for n, name in MISIDENTIFIED.items() if study_records("incomplete_library", name)]
    numbers += [14] if study_records("noise", "burgers") else []
    figures = [f"figure_s{number}" for number in numbers]
    figures += [study for study in ("random_walk", "solvers", "derivatives") if study in studies]
    return [
        "data/supplement_scores.csv",
        *(f"figures/supplement/{table}.md" for table in tables),
        *(f"figures/supplement/{figure}{suffix}" for figure in figures for suffix in FORMATS),
    ]


def supplement_figure(name):
    stem = f"figures/supplement/{name}"
    return [f"{stem}.pdf", report(f"{stem}.png", category="PDE-FIND supplement")]
