"""From the `trials:` part of the `generality:` section to the jobs of the trials."""

import re
from functools import cached_property

from pdesift.core.errors import InputError
from pdesift.pipeline import Pipeline
from workflow.lib.planning.analysis import Analysis
from workflow.lib.planning.digest import package_modules, script_digest
from workflow.lib.planning.mistakes import check_analysis, checking
from workflow.lib.planning.params import Section, in_order
from workflow.lib.studies.trials.outcomes import NOTHING
from workflow.lib.studies.trials.switches import SWITCHES

KEYS = ("generality", "trials")


class TrialJobs:
    def __init__(self, section: Section) -> None:
        self.pattern, self.seeds = section["cases"], section["seeds"]
        self.settings = in_order(section["settings"])
        self.rules = list(SWITCHES) if section["without"] == "all" else section["without"]

    def check(self) -> None:
        with checking(*KEYS, "settings"):
            check_analysis(Analysis(Pipeline("sift", self.settings), {}))
        with checking(*KEYS, "without"):
            if unknown := set(self.rules) - set(SWITCHES):
                raise InputError(
                    f"Unknown rule {min(unknown)!r}: choose from {', '.join(SWITCHES)}."
                )
        with checking(*KEYS, "cases"):
            if self.pattern and not self.cases:
                raise InputError(f"No case's name matches {self.pattern!r}.")

    @cached_property
    def cases(self) -> dict[str, list[str]]:
        """The selected names, by family."""
        # The cases import much of SciPy, for which the other targets should not wait.
        from workflow.lib.studies.trials.catalogue import names_by_family

        try:
            return names_by_family(self.pattern)
        except re.error as error:
            raise InputError(f"{self.pattern!r} is no regular expression: {error}.") from None

    def files(self) -> list[str]:
        return [
            f"data/trials/without_{rule}/{family}/seed{seed}.csv"
            for rule in (NOTHING, *self.rules)
            for family in self.cases
            for seed in self.seeds
        ]

    def digest(self) -> str:
        """`discover` may load any module by name."""
        return script_digest("judge_cases", *package_modules())
