"""sift on further equations and on the trials. A job runs one model, or one family, in memory."""

from workflow.lib.planning.analysis import method_modules
from workflow.lib.planning.experiment import simulation_modules
from workflow.lib.planning.trial_jobs import TrialJobs

trial_jobs = TrialJobs(config["generality"]["trials"])


rule generality:
    """sift on further equations under many kinds of damage, and the trials."""
    input:
        "figures/generality.md",
        "figures/trials.md",


rule tabulate_generality:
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


rule trials:
    """What `discover` says to cases with known answers, by family, and without each rule."""
    input:
        lambda w: trial_jobs.files(),
    output:
        scores="data/trial_scores.csv",
        table=report("figures/trials.md", category="Generality"),
    log:
        "logs/trials.log",
    conda:
        ENV
    params:
        settings=trial_jobs.settings,
        code=script_digest("tabulate_trials"),
    script:
        "../../scripts/tabulate_trials.py"


rule judge_cases:
    output:
        "data/trials/without_{without}/{family}/seed{seed}.csv",
    log:
        "logs/judge_cases/without_{without}/{family}/seed{seed}.log",
    conda:
        ENV
    params:
        cases=lambda w: trial_jobs.cases[w.family],
        settings=trial_jobs.settings,
        code=lambda w: trial_jobs.digest(),
    script:
        "../../scripts/judge_cases.py"
