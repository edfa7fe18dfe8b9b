"""One rule per stage, over models, scenarios, seeds and methods."""

from workflow.lib.planning.experiment import model_module, observed_file, simulation_modules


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


rule build_library:
    input:
        unpack(lambda w: experiment.library_inputs(w.model, w.scenario, w.draw, w.name)),
    output:
        "data/libraries/{model}/{scenario,clean|u|u_ut}/{draw}/{name}.nc",
    log:
        "logs/build_library/{model}/{scenario}/{draw}/{name}.log",
    conda:
        ENV
    params:
        stage=lambda w: experiment.analysis_named(w.model, w.name).library_job(
            corrupted_rates=w.scenario == "u_ut"
        ),
    script:
        "../../scripts/build_library.py"


rule regress:
    input:
        lambda w: experiment.library_file(w.model, w.scenario, w.draw, w.method),
    output:
        "data/results/{model}/{scenario,clean|u|u_ut}/{draw}/{method}.json",
    log:
        "logs/regress/{model}/{scenario}/{draw}/{method}.log",
    conda:
        ENV
    params:
        stage=lambda w: experiment.analysis(w.model, w.scenario, w.method).regress_job(),
    script:
        "../../scripts/regress.py"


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
