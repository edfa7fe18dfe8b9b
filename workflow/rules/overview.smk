"""The picture in the README. It is the one output that is kept in git."""

from workflow.lib.planning.analysis import method_modules
from workflow.lib.planning.experiment import simulation_modules


rule overview:
    """From damaged data to the equation and its prediction."""
    input:
        result="data/overview/result.json",
        fields="data/overview/fields.nc",
    output:
        "docs/overview.png",
    log:
        "logs/overview/plot.log",
    conda:
        ENV
    params:
        code=script_digest("plot_overview"),
    script:
        "../../scripts/plot_overview.py"


rule run_overview:
    output:
        result="data/overview/result.json",
        fields="data/overview/fields.nc",
    log:
        "logs/overview/run.log",
    conda:
        ENV
    params:
        code=lambda w: script_digest(
            "run_overview", *simulation_modules("ks", {}), *method_modules("sift")
        ),
    script:
        "../../scripts/run_overview.py"
