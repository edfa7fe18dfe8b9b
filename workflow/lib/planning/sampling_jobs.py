"""From the `sampling:` section to each job's settings."""

from typing import Any

from workflow.lib.planning.analysis import method_modules
from workflow.lib.planning.digest import script_digest
from workflow.lib.planning.experiment import simulation_modules
from workflow.lib.planning.params import Section


def sweep_samplings(sweep: Section) -> dict[str, dict[str, Any]]:
    """Every number of points at every level of noise."""
    return {
        f"{points} points, noise {noise}": {"points": points, "noise": noise}
        for noise in sweep["noise"]
        for points in sweep["points"]
    }


def sampling_digest(script: str, model: str) -> str:
    return script_digest(script, *simulation_modules(model, {}), *method_modules("sift"))
