"""The tables and figures of the DLrSR paper."""


rule tabulate_scores:
    input:
        scores="data/scores.csv",
        published=ROOT / "workflow" / "published" / "dlrsr.csv",
    output:
        report("figures/table{table,[12]}.md", category="DLrSR paper"),
    log:
        "logs/table{table}.log",
    conda:
        ENV
    params:
        titles=lambda w: {model: title(model) for model in table_models(w.table)},
        code=script_digest("tabulate_scores"),
    script:
        "../../scripts/tabulate_scores.py"


rule plot_low_rank:
    input:
        expand("data/simulated/{model}.nc", model=LOW_RANK_MODELS),
    output:
        "figures/figure1.pdf",
        report("figures/figure1.png", category="DLrSR paper"),
    log:
        "logs/figure1.log",
    conda:
        ENV
    params:
        titles=[title(model) for model in LOW_RANK_MODELS],
        code=script_digest("plot_low_rank"),
    script:
        "../../scripts/plot_low_rank.py"


rule plot_steps:
    input:
        unpack(steps_inputs),
    output:
        "figures/figure2.pdf",
        report("figures/figure2.png", category="DLrSR paper"),
    log:
        "logs/figure2.log",
    conda:
        ENV
    params:
        options=steps_options,
        code=script_digest("plot_steps"),
    script:
        "../../scripts/plot_steps.py"


rule plot_convergence:
    input:
        **{s: result_file("burgers", s, "dlrsr", SHOWN_SEED) for s in config["scenarios"]},
    output:
        "figures/figure3.pdf",
        report("figures/figure3.png", category="DLrSR paper"),
    log:
        "logs/figure3.log",
    conda:
        ENV
    params:
        code=script_digest("plot_convergence"),
    script:
        "../../scripts/plot_convergence.py"


rule plot_coefficients:
    input:
        coefficient_results,
    output:
        "figures/figure{figure,[456]}.pdf",
        report("figures/figure{figure,[456]}.png", category="DLrSR paper"),
    log:
        "logs/figure{figure}.log",
    conda:
        ENV
    params:
        model=lambda w: COEFFICIENT_MODELS[w.figure],
        simulation=lambda w: simulation_options(COEFFICIENT_MODELS[w.figure]),
        scenario=SHOWN_SCENARIO,
        code=script_digest("plot_coefficients"),
    script:
        "../../scripts/plot_coefficients.py"
