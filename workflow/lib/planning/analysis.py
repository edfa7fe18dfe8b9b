"""A pipeline and its search, as three stages that hand each other files."""

from collections.abc import Iterable
from typing import Any

from snakemake.exceptions import WorkflowError

from pdesift.core.plugins import locate
from pdesift.pipeline import Pipeline
from pdesift.stages import PACKAGES, STAGES
from workflow.lib.planning.digest import script_digest
from workflow.lib.planning.params import Section, hashed_name, in_order


class Analysis:
    """`search` holds the arguments of `Search` that were given."""

    def __init__(self, pipeline: Pipeline, search: Section) -> None:
        self.pipeline, self.search = pipeline, search

    @property
    def cleans(self) -> bool:
        return self.module("denoise") != "none"

    @property
    def cleaning_name(self) -> str:
        return hashed_name(self.module("denoise"), self.pipeline.options["denoise"])

    @property
    def library_name(self) -> str:
        options = self.pipeline.options
        settings = (options["denoise"], self.search, options["library"])
        return hashed_name(self.module("library"), *settings)

    def module(self, stage: str) -> str:
        """The cleaner, library form or solver."""
        return self.pipeline.options[stage][STAGES[stage].key]

    def plugins(self, *stages: str) -> list[str]:
        """The full names of the modules that these stages, or all three, load by name."""
        return [str(locate(PACKAGES, self.module(stage))) for stage in stages or STAGES]

    def arguments(self) -> dict[str, Any]:
        """The param of a job that runs the whole pipeline."""
        return in_order({"settings": self.pipeline.options, "search": self.search})

    def denoise_job(self) -> dict[str, Any]:
        return self._job("denoise", "denoise")

    def library_job(self) -> dict[str, Any]:
        return self._job("build_library", "library") | {"search": in_order(self.search)}

    def regress_job(self) -> dict[str, Any]:
        return self._job("regress", "regress", "library")

    def _job(self, script: str, stage: str, *other_stages: str) -> dict[str, Any]:
        """The one param of a stage's job. It leaves out the method, so that methods share jobs."""
        plugins = self.plugins(stage, *other_stages)
        options = in_order(self.pipeline.options[stage])
        return {"options": options, "plugins": plugins, "code": script_digest(script, *plugins)}


def method_modules(method: str) -> list[str]:
    """The modules that a method loads by name, if no setting replaces one."""
    return Analysis(Pipeline(method), {}).plugins()


def analysis_named(name: str, analyses: Iterable[Analysis]) -> Analysis:
    """The analysis behind the name of a denoised file or a library."""
    for analysis in analyses:
        if name in (analysis.cleaning_name, analysis.library_name):
            return analysis
    raise WorkflowError(f"No method's settings give the name {name}.")
