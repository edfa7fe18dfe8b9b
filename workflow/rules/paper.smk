"""The tables and figures of the DLrSR paper."""

from workflow.lib.planning.experiment import model_module, model_title
from workflow.lib.planning.paper_jobs import COEFFICIENT_MODELS


rule tabulate_scores:
    input:
        scores="data/scores.csv",
        published=PUBLISHED / "dlrsr.csv",
    output:
        report("figures/table{table,[12]}.md", category="DLrSR paper"),
    log:
        "logs/table{table}.log",
    conda:
        ENV
    params:
        titles=lambda w: paper.table_titles(w.table),
        code=script_digest("tabulate_scores"),
    script:
        "../../scripts/tabulate_scores.py"


rule plot_low_rank:
    input:
        expand("data/simulated/{model}.nc", model=paper.low_rank_models),
    output:
        "figures/figure1.pdf",
        report("figures/figure1.png", category="DLrSR paper"),
    log:
        "logs/figure1.log",
    conda:
        ENV
    params:
        titles=[model_title(model) for model in paper.low_rank_models],
        code=script_digest("plot_low_rank"),
    script:
        "../../scripts/plot_low_rank.py"


rule plot_steps:
    input:
        unpack(lambda _: paper.steps_inputs()),
    output:
        "figures/figure2.pdf",
        report("figures/figure2.png", category="DLrSR paper"),
    log:
        "logs/figure2.log",
    conda:
        ENV
    params:
        options=lambda _: paper.steps_options(),
        code=script_digest("plot_steps"),
    script:
        "../../scripts/plot_steps.py"


rule plot_convergence:
    input:
        **paper.convergence_inputs(),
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
        lambda w: paper.coefficient_inputs(w.figure),
    output:
        "figures/figure{figure,[456]}.pdf",
        report("figures/figure{figure,[456]}.png", category="DLrSR paper"),
    log:
        "logs/figure{figure}.log",
    conda:
        ENV
    params:
        model=lambda w: COEFFICIENT_MODELS[w.figure],
        simulation=lambda w: experiment.simulation(COEFFICIENT_MODELS[w.figure]),
        scenario=paper.scenario,
        code=lambda w: script_digest(
            "plot_coefficients", model_module(COEFFICIENT_MODELS[w.figure])
        ),
    script:
        "../../scripts/plot_coefficients.py"
