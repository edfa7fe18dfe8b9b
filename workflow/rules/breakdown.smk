"""Where each method breaks down. A job runs all its levels in memory: each takes under a second."""


rule breakdown:
    """Right terms and error against the share and size of outliers, and against noise."""
    input:
        expand(
            "data/breakdown/{model}/{method}/seed{seed}.csv",
            model=config["breakdown"]["models"],
            method=config["breakdown"]["methods"],
            seed=config["breakdown"]["seeds"],
        ),
    output:
        scores="data/breakdown_scores.csv",
        figure=[
            "figures/breakdown.pdf",
            report("figures/breakdown.png", category="Breakdown"),
        ],
    log:
        "logs/breakdown.log",
    conda:
        ENV
    params:
        sweeps=config["breakdown"]["sweeps"],
        code=script_digest("plot_breakdown"),
    script:
        "../../scripts/plot_breakdown.py"


rule sweep_corruption:
    input:
        "data/simulated/{model}.nc",
    output:
        "data/breakdown/{model}/{method}/seed{seed}.csv",
    log:
        "logs/sweep_corruption/{model}/{method}/seed{seed}.log",
    conda:
        ENV
    params:
        sweeps=in_order(config["breakdown"]["sweeps"]),
        simulation=lambda w: experiment.simulation(w.model),
        analysis=lambda w: experiment.analysis(w.model, "u", w.method).arguments(),
        code=lambda w: script_digest(
            "sweep_corruption", *experiment.analysis(w.model, "u", w.method).plugins()
        ),
    script:
        "../../scripts/sweep_corruption.py"
