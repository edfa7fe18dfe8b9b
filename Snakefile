"""Rebuild the papers' results, or analyse your own files. docs/workflow.md lists the targets."""

import os

from workflow.lib.planning.config_checks import check_config
from workflow.lib.planning.digest import script_digest
from workflow.lib.planning.experiment import Experiment
from workflow.lib.planning.paper_jobs import PaperJobs
from workflow.lib.planning.params import in_order
from workflow.lib.planning.paths import PUBLISHED, ROOT


configfile: ROOT / "config.yaml"
configfile: ROOT / "workflow" / "supplement.yaml"


report: "workflow/report.rst"


check_config(config)
experiment = Experiment(config)
paper = PaperJobs(experiment)

ENV = str(ROOT / "envs" / "pdesift.yaml")
# That file installs this checkout, wherever the working folder is.
os.environ.update(PDESIFT_ROOT=str(ROOT))


rule all:
    """The tables and figures of the DLrSR paper."""
    input:
        paper.outputs(),


include: "workflow/rules/stages.smk"
include: "workflow/rules/paper.smk"
include: "workflow/rules/breakdown.smk"
include: "workflow/rules/generality.smk"
include: "workflow/rules/sampling.smk"
include: "workflow/rules/datasets.smk"
include: "workflow/rules/supplement.smk"
include: "workflow/rules/benchmarks.smk"
include: "workflow/rules/overview.smk"
