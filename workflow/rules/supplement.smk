"""The PDE-FIND supplement. A job runs all its trials in memory: most take under a second, and the
corrupted copies of the two-dimensional systems would fill the disk."""

from workflow.lib.planning.analysis import method_modules
from workflow.lib.planning.experiment import integrator_module, model_module, simulation_modules
from workflow.lib.planning.supplement_jobs import (
    EXAMPLES,
    MISIDENTIFIED,
    WALKS,
    SupplementJobs,
    page_study,
    supplement_figure,
)

SUPPLEMENT = config["supplement"]
supplement = SupplementJobs(experiment)


rule supplement:
    """The tables and figures of the PDE-FIND supplement."""
    input:
        lambda _: supplement.outputs(),


use rule simulate as simulate_example with:
    output:
        "data/supplement/simulated/{model}/{name}.nc",
    log:
        "logs/supplement/simulate/{model}/{name}.log",
    params:
        options=lambda w: supplement.run_named(w.name),
        code=lambda w: script_digest(
            "simulate", *simulation_modules(w.model, supplement.run_named(w.name))
        ),


rule run_trials:
    input:
        lambda w: supplement.run_files(w.example),
    output:
        "data/supplement/trials/{study}/{example}/{form}.json",
    log:
        "logs/supplement/trials/{study}/{example}/{form}.log",
    conda:
        ENV
    params:
        stage=lambda w: supplement.trials_job(w.study, w.example, w.form),
    script:
        "../../scripts/run_trials.py"


rule run_walks:
    output:
        "data/supplement/walks/{walk}/{method}.json",
    log:
        "logs/supplement/walks/{walk}/{method}.log",
    conda:
        ENV
    params:
        drift=lambda w: SUPPLEMENT["walks"]["drifts"][w.walk],
        steps=lambda _: SUPPLEMENT["walks"]["steps"],
        seeds=lambda _: SUPPLEMENT["walks"]["seeds"],
        code=lambda w: script_digest(
            "run_walks", "pdesift.classic.none", *method_modules(w.method)
        ),
    script:
        "../../scripts/run_walks.py"


rule collect_trials:
    input:
        lambda _: [file for study in supplement.studies() for file in supplement.records(study)],
    output:
        report("data/supplement_scores.csv", category="PDE-FIND supplement"),
    log:
        "logs/supplement/scores.log",
    conda:
        ENV
    params:
        code=lambda _: script_digest("collect_trials"),
    script:
        "../../scripts/collect_trials.py"


rule tabulate_study:
    input:
        records=lambda w: supplement.records(page_study(w.page)),
        published=PUBLISHED / "pde_find.yaml",
    output:
        report("figures/supplement/{page,table_s[19]|[a-z_]+}.md", category="PDE-FIND supplement"),
    log:
        "logs/supplement/tables/{page}.log",
    conda:
        ENV
    params:
        models=lambda w: supplement.models(page_study(w.page)),
        code=lambda w: supplement.study_digest("tabulate_study", page_study(w.page)),
    script:
        "../../scripts/tabulate_study.py"


rule tabulate_example:
    input:
        records=lambda w: supplement.records("table_s1", EXAMPLES[w.number]),
        published=PUBLISHED / "pde_find.yaml",
    output:
        report("figures/supplement/table_s{number,[2-8]}.md", category="PDE-FIND supplement"),
    log:
        "logs/supplement/tables/table_s{number}.log",
    conda:
        ENV
    params:
        model=lambda w: supplement.model(EXAMPLES[w.number]),
        code=lambda _: supplement.study_digest("tabulate_example", "table_s1"),
    script:
        "../../scripts/tabulate_example.py"


rule plot_solution:
    input:
        lambda w: supplement.run_files(EXAMPLES[w.number]),
    output:
        supplement_figure("figure_s{number,[2-7]}"),
    log:
        "logs/supplement/figures/figure_s{number}.log",
    conda:
        ENV
    params:
        title=lambda w: supplement.title(EXAMPLES[w.number]),
        code=lambda _: script_digest("plot_solution"),
    script:
        "../../scripts/plot_solution.py"


rule plot_wake:
    input:
        lambda _: supplement.run_files("navier_stokes"),
    output:
        supplement_figure("figure_s8"),
    log:
        "logs/supplement/figures/figure_s8.log",
    conda:
        ENV
    params:
        window=lambda _: in_order(SUPPLEMENT["examples"]["navier_stokes"]["window"]),
        code=lambda _: script_digest("plot_wake"),
    script:
        "../../scripts/plot_wake.py"


rule plot_walks:
    output:
        **{f"s{number}": supplement_figure(f"figure_s{number}") for number in (9, *WALKS)},
    log:
        "logs/supplement/figures/walks.log",
    conda:
        ENV
    params:
        drifts=lambda _: {n: SUPPLEMENT["walks"]["drifts"][w] for n, w in WALKS.items()},
        walk=lambda _: {
            "steps": max(SUPPLEMENT["walks"]["steps"]),
            "seed": SUPPLEMENT["walks"]["seeds"][0],
        },
        code=lambda _: script_digest("plot_walks"),
    script:
        "../../scripts/plot_walks.py"


rule simulate_misidentified:
    input:
        records=lambda w: supplement.records("incomplete_library", w.example),
        published=PUBLISHED / "pde_find.yaml",
    output:
        "data/supplement/misidentified/{example}.nc",
    log:
        "logs/supplement/misidentified/{example}.log",
    conda:
        ENV
    params:
        model=lambda w: supplement.model(w.example),
        changes=lambda w: in_order(SUPPLEMENT["examples"][w.example].get("resimulation", {})),
        code=lambda w: script_digest(
            "simulate_misidentified",
            integrator_module("etdrk4"),
            model_module(supplement.model(w.example)["name"]),
        ),
    script:
        "../../scripts/simulate_misidentified.py"


rule plot_misidentified:
    input:
        true=lambda w: supplement.run_files(MISIDENTIFIED[w.number]),
        others=lambda w: f"data/supplement/misidentified/{MISIDENTIFIED[w.number]}.nc",
    output:
        supplement_figure("figure_s{number,1[23]}"),
    log:
        "logs/supplement/figures/figure_s{number}.log",
    conda:
        ENV
    params:
        title=lambda w: supplement.title(MISIDENTIFIED[w.number]),
        code=lambda _: script_digest("plot_misidentified"),
    script:
        "../../scripts/plot_misidentified.py"


rule plot_noise:
    input:
        records=lambda _: supplement.records("noise", "burgers"),
        published=PUBLISHED / "pde_find.yaml",
    output:
        supplement_figure("figure_s14"),
    log:
        "logs/supplement/figures/figure_s14.log",
    conda:
        ENV
    params:
        model=lambda _: supplement.model("burgers"),
        code=lambda _: supplement.study_digest("plot_noise", "noise"),
    script:
        "../../scripts/plot_noise.py"


rule plot_variants:
    input:
        lambda w: supplement.records(w.study),
    output:
        supplement_figure("{study,solvers|derivatives}"),
    log:
        "logs/supplement/figures/{study}.log",
    conda:
        ENV
    params:
        models=lambda w: supplement.models(w.study),
        code=lambda w: supplement.study_digest("plot_variants", w.study),
    script:
        "../../scripts/plot_variants.py"


rule plot_walk_errors:
    input:
        lambda _: supplement.records("random_walk"),
    output:
        supplement_figure("random_walk"),
    log:
        "logs/supplement/figures/random_walk.log",
    conda:
        ENV
    params:
        code=lambda _: script_digest("plot_walk_errors"),
    script:
        "../../scripts/plot_walk_errors.py"
