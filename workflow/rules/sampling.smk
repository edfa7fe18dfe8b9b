"""Few or scattered samples. A job runs one model's trials in memory."""

from workflow.lib.planning.experiment import model_title
from workflow.lib.planning.sampling_jobs import sampling_digest, sweep_samplings

SAMPLING = config["sampling"]


rule sampling:
    """Right terms and error against the number of samples, and the intervals of `fit`."""
    input:
        "figures/sampling.pdf",
        "figures/sampling.md",


rule plot_sampling:
    input:
        expand("data/sampling/sweep/{model}.csv", model=SAMPLING["sweep"]["models"]),
    output:
        scores="data/sampling_scores.csv",
        figure=[
            "figures/sampling.pdf",
            report("figures/sampling.png", category="Sampling"),
        ],
    log:
        "logs/sampling/plot.log",
    conda:
        ENV
    params:
        titles={model: model_title(model) for model in SAMPLING["sweep"]["models"]},
        code=script_digest("plot_sampling"),
    script:
        "../../scripts/plot_sampling.py"


rule tabulate_sampling:
    input:
        cases=f"data/sampling/cases/{SAMPLING['cases']['model']}.csv",
        fits=expand("data/sampling/intervals/{model}.csv", model=SAMPLING["intervals"]["models"]),
    output:
        report("figures/sampling.md", category="Sampling"),
    log:
        "logs/sampling/tabulate.log",
    conda:
        ENV
    params:
        published=SAMPLING["cases"]["published"],
        code=script_digest("tabulate_sampling"),
    script:
        "../../scripts/tabulate_sampling.py"


rule discover_samples:
    output:
        "data/sampling/sweep/{model}.csv",
    log:
        "logs/sampling/sweep/{model}.log",
    conda:
        ENV
    params:
        seeds=SAMPLING["sweep"]["seeds"],
        samplings=sweep_samplings(SAMPLING["sweep"]),
        code=lambda w: sampling_digest("discover_samples", w.model),
    script:
        "../../scripts/discover_samples.py"


use rule discover_samples as discover_cases with:
    output:
        "data/sampling/cases/{model}.csv",
    log:
        "logs/sampling/cases/{model}.log",
    params:
        seeds=SAMPLING["cases"]["seeds"],
        samplings=SAMPLING["cases"]["samplings"],
        code=lambda w: sampling_digest("discover_samples", w.model),


rule fit_samples:
    output:
        "data/sampling/intervals/{model}.csv",
    log:
        "logs/sampling/intervals/{model}.log",
    conda:
        ENV
    params:
        seeds=SAMPLING["intervals"]["seeds"],
        samplings=SAMPLING["intervals"]["samplings"],
        question=lambda w: SAMPLING["intervals"]["equations"][w.model],
        code=lambda w: sampling_digest("fit_samples", w.model),
    script:
        "../../scripts/fit_samples.py"
