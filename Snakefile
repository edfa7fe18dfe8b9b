"""Rebuild the papers' results, or analyse your own files. docs/workflow.md lists the targets."""

from pathlib import Path

ROOT = Path(workflow.basedir)


configfile: ROOT / "config.yaml"
configfile: ROOT / "workflow" / "supplement.yaml"


report: "workflow/report.rst"


include: "workflow/rules/digest.smk"
include: "workflow/rules/common.smk"
include: "workflow/rules/dataset_files.smk"
include: "workflow/rules/checks.smk"


check_config()


include: "workflow/rules/paper_files.smk"


onstart:
    # Snakemake's limit on submissions sets a timer that renews itself, for every finished job. Over
    # hundreds of local jobs that costs half as much CPU as they do, and no option turns it off.
    if workflow.local_exec:
        workflow.scheduler.job_rate_limiter = None


rule all:
    """The tables and figures of the DLrSR paper."""
    input:
        paper_outputs(),


include: "workflow/rules/stages.smk"
include: "workflow/rules/paper.smk"
include: "workflow/rules/breakdown.smk"
include: "workflow/rules/generality.smk"
include: "workflow/rules/datasets.smk"
include: "workflow/rules/supplement_files.smk"
include: "workflow/rules/supplement.smk"
include: "workflow/rules/benchmark_files.smk"
include: "workflow/rules/benchmarks.smk"
