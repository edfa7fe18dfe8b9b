"""Run entries of the workflow's `datasets:`, and read what they cost from their jobs' logs."""

import json
import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pdesift.core import storage
from pdesift.methods import METHODS
from workflow.lib.benchmarks.meters import Row, launched

# The last line of a job's log.
JOB_COST = re.compile(r"took ([\d.]+) s of CPU and (\d+) MB")


def snakemake_command(snakefile: Path, work: Path) -> tuple[object, ...]:
    return (sys.executable, "-m", "snakemake", "--cores=1", "-s", snakefile, f"--directory={work}")


def fit_file(dataset: str, method: str) -> str:
    return f"data/datasets/{dataset}/fits/{method}.json"


def build(datasets: Mapping[str, Any], targets: Sequence[str], snakefile: Path, work: Path) -> None:
    (work / "datasets.json").write_text(json.dumps({"datasets": datasets}))
    launched(*snakemake_command(snakefile, work), *targets, "--configfile", work / "datasets.json")


def cost_of_fit(work: Path, dataset: str, method: str) -> Row:
    """That of all jobs that lead to it. Each is named after its output: module, then hash."""
    folder, (cleaner, form, _) = work / "data/datasets" / dataset, METHODS[method]
    (library,) = (
        path for path in folder.glob(f"libraries/{form}-*.nc") if _cleaner_of(path) == cleaner
    )
    cleaning = [f"denoise/{path.name}" for path in folder.glob(f"denoised/{cleaner}-*")]
    jobs = ["read", *cleaning, f"build_library/{library.stem}", f"regress/{method}"]
    return cost_of_jobs(work, dataset, jobs)


def cost_of_jobs(work: Path, dataset: str, jobs: Sequence[str]) -> Row:
    logs = ((work / "logs/datasets" / dataset / f"{job}.log").read_text() for job in jobs)
    seconds, megabytes = zip(*(map(float, JOB_COST.findall(log)[-1]) for log in logs), strict=True)
    return {"cpu_seconds": sum(seconds), "peak_mb": max(megabytes)}


def _cleaner_of(library: Path) -> str:
    settings = storage.recorded(storage.read(library), "settings")
    return settings.get("denoise", {}).get("cleaner", "none")
