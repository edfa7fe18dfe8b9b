"""The stages, each with a file of its own, over models, scenarios, seeds and methods."""

from workflow.lib.planning.experiment import (
    identify_outputs,
    model_module,
    observed_file,
    simulation_modules,
)


wildcard_constraints:
    model=r"\w+",
    method=r"\w+",
    draw=r"exact|seed\d+",
    seed=r"\d+",
    name=r"\w+-[0-9a-f]+",


rule simulate:
    output:
        "data/simulated/{model}.nc",
    log:
        "logs/simulate/{model}.log",
    conda:
        ENV
    params:
        options=lambda w: experiment.simulation(w.model),
        code=lambda w: script_digest(
            "simulate", *simulation_modules(w.model, experiment.simulation(w.model))
        ),
    script:
        "../../scripts/simulate.py"


rule corrupt:
    input:
        "data/simulated/{model}.nc",
    output:
        "data/corrupted/{model}/{scenario,u|u_ut}/seed{seed}.nc",
    log:
        "logs/corrupt/{model}/{scenario}/seed{seed}.log",
    conda:
        ENV
    params:
        options=lambda w: experiment.corruption(w.model, w.scenario),
        code=script_digest("corrupt"),
    script:
        "../../scripts/corrupt.py"


rule denoise:
    input:
        lambda w: observed_file(w.model, w.draw),
    output:
        "data/denoised/{model}/{draw}/{name}.nc",
    log:
        "logs/denoise/{model}/{draw}/{name}.log",
    conda:
        ENV
    params:
        stage=lambda w: experiment.analysis_named(w.model, w.name).denoise_job(),
    script:
        "../../scripts/denoise.py"


# Most libraries and regressions take less time than Python's start, so a method's share a job.
rule identify_clean:
    input:
        unpack(lambda w: experiment.identify_inputs(w.model, w.draw, w.method)),
    output:
        **identify_outputs(["clean"]),
    log:
        "logs/identify/{model}/{draw}/{method}.log",
    wildcard_constraints:
        draw="exact",
    conda:
        ENV
    params:
        stage=lambda w: experiment.identify_job(w.model, w.draw, w.method),
    script:
        "../../scripts/identify.py"


if experiment.outlier_scenarios():

    use rule identify_clean as identify with:
        output:
            **identify_outputs(experiment.outlier_scenarios()),
        wildcard_constraints:
            draw=r"seed\d+",


rule score:
    input:
        sorted({trial["result"] for trial in experiment.trials()}),
    output:
        report("data/scores.csv", category="DLrSR paper"),
    log:
        "logs/score.log",
    conda:
        ENV
    params:
        trials=experiment.trials(),
        simulation={model: experiment.simulation(model) for model in config["models"]},
        code=script_digest("score", *map(model_module, config["models"])),
    script:
        "../../scripts/score.py"
