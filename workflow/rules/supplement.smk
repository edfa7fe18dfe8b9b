"""The PDE-FIND supplement. A job runs all its trials in memory: most take under a second, and the
corrupted copies of the two-dimensional systems would fill the disk."""


rule supplement:
    """The tables and figures of the PDE-FIND supplement."""
    input:
        supplement_outputs,


use rule simulate as simulate_example with:
    output:
        "data/supplement/simulated/{model}/{name}.nc",
    log:
        "logs/supplement/simulate/{model}/{name}.log",
    params:
        options=named_run,
        code=lambda w: script_digest("simulate", *model_modules(w.model, named_run(w))),


rule run_trials:
    input:
        lambda w: example_files(w.example),
    output:
        "data/supplement/trials/{study}/{example}/{form}.json",
    log:
        "logs/supplement/trials/{study}/{example}/{form}.log",
    conda:
        ENV
    params:
        stage=trials_job,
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
        code=lambda w: script_digest("run_walks", "pdesift.classic.none", *method_modules(w.method)),
    script:
        "../../scripts/run_walks.py"


rule collect_trials:
    input:
        lambda _: [file for study in supplement_studies() for file in study_records(study)],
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
        records=lambda w: study_records(table_study(w)),
        published=SUPPLEMENT_PUBLISHED,
    output:
        report("figures/supplement/{page,table_s[19]|[a-z_]+}.md", category="PDE-FIND supplement"),
    log:
        "logs/supplement/tables/{page}.log",
    conda:
        ENV
    params:
        models=lambda w: example_models(table_study(w)),
        code=lambda w: models_digest("tabulate_study", table_study(w)),
    script:
        "../../scripts/tabulate_study.py"


rule tabulate_example:
    input:
        records=lambda w: study_records("table_s1", NUMBERED_EXAMPLES[w.number]),
        published=SUPPLEMENT_PUBLISHED,
    output:
        report("figures/supplement/table_s{number,[2-8]}.md", category="PDE-FIND supplement"),
    log:
        "logs/supplement/tables/table_s{number}.log",
    conda:
        ENV
    params:
        model=lambda w: example_model(NUMBERED_EXAMPLES[w.number]),
        code=lambda _: models_digest("tabulate_example", "table_s1"),
    script:
        "../../scripts/tabulate_example.py"


rule plot_solution:
    input:
        lambda w: example_files(NUMBERED_EXAMPLES[w.number]),
    output:
        supplement_figure("figure_s{number,[2-7]}"),
    log:
        "logs/supplement/figures/figure_s{number}.log",
    conda:
        ENV
    params:
        title=lambda w: title(example_model(NUMBERED_EXAMPLES[w.number])["name"]),
        code=lambda _: script_digest("plot_solution"),
    script:
        "../../scripts/plot_solution.py"


rule plot_wake:
    input:
        lambda _: example_files("navier_stokes"),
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
        **{f"s{number}": supplement_figure(f"figure_s{number}") for number in (9, *WALK_FIGURES)},
    log:
        "logs/supplement/figures/walks.log",
    conda:
        ENV
    params:
        drifts=lambda _: {n: SUPPLEMENT["walks"]["drifts"][w] for n, w in WALK_FIGURES.items()},
        walk=lambda _: {
            "steps": max(SUPPLEMENT["walks"]["steps"]),
            "seed": SUPPLEMENT["walks"]["seeds"][0],
        },
        code=lambda _: script_digest("plot_walks"),
    script:
        "../../scripts/plot_walks.py"


rule simulate_misidentified:
    input:
        records=lambda w: study_records("incomplete_library", w.example),
        published=SUPPLEMENT_PUBLISHED,
    output:
        "data/supplement/misidentified/{example}.nc",
    log:
        "logs/supplement/misidentified/{example}.log",
    conda:
        ENV
    params:
        model=lambda w: example_model(w.example),
        changes=lambda w: in_order(SUPPLEMENT["examples"][w.example].get("resimulation", {})),
        code=lambda w: script_digest(
            "simulate_misidentified",
            "pdesift.dynamics.simulation.etdrk4",
            f"pdesift.models.{example_model(w.example)['name']}",
        ),
    script:
        "../../scripts/simulate_misidentified.py"


rule plot_misidentified:
    input:
        true=lambda w: example_files(MISIDENTIFIED[w.number]),
        others=lambda w: f"data/supplement/misidentified/{MISIDENTIFIED[w.number]}.nc",
    output:
        supplement_figure("figure_s{number,1[23]}"),
    log:
        "logs/supplement/figures/figure_s{number}.log",
    conda:
        ENV
    params:
        title=lambda w: title(example_model(MISIDENTIFIED[w.number])["name"]),
        code=lambda _: script_digest("plot_misidentified"),
    script:
        "../../scripts/plot_misidentified.py"


rule plot_noise:
    input:
        records=lambda _: study_records("noise", "burgers"),
        published=SUPPLEMENT_PUBLISHED,
    output:
        supplement_figure("figure_s14"),
    log:
        "logs/supplement/figures/figure_s14.log",
    conda:
        ENV
    params:
        model=lambda _: example_model("burgers"),
        code=lambda _: script_digest("plot_noise", "pdesift.models.burgers"),
    script:
        "../../scripts/plot_noise.py"


rule plot_variants:
    input:
        lambda w: study_records(w.study),
    output:
        supplement_figure("{study,solvers|derivatives}"),
    log:
        "logs/supplement/figures/{study}.log",
    conda:
        ENV
    params:
        models=lambda w: example_models(w.study),
        code=lambda w: models_digest("plot_variants", w.study),
    script:
        "../../scripts/plot_variants.py"


rule plot_walk_errors:
    input:
        lambda _: study_records("random_walk"),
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
