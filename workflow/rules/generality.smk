"""sift on further equations with random starts. A job runs one model's trials in memory."""

from workflow.lib.planning.analysis import method_modules
from workflow.lib.planning.experiment import simulation_modules


rule generality:
    """How often sift is right, by kind of damage and by model."""
    input:
        expand("data/generality/{model}.csv", model=config["generality"]["models"]),
    output:
        scores="data/generality_scores.csv",
        table=report("figures/generality.md", category="Generality"),
    log:
        "logs/generality.log",
    conda:
        ENV
    params:
        code=script_digest("tabulate_generality"),
    script:
        "../../scripts/tabulate_generality.py"


rule try_damages:
    output:
        "data/generality/{model}.csv",
    log:
        "logs/try_damages/{model}.log",
    conda:
        ENV
    params:
        seeds=config["generality"]["seeds"],
        damages=config["generality"]["damages"],
        code=lambda w: script_digest(
            "try_damages", *simulation_modules(w.model, {}), *method_modules("sift")
        ),
    script:
        "../../scripts/try_damages.py"
