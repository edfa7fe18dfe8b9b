"""From the `datasets:` section to each job's settings and files."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pdesift.methods import METHODS
from pdesift.pipeline import Pipeline
from workflow.lib.planning.analysis import Analysis, analysis_named
from workflow.lib.planning.params import Section, in_order


class DatasetJobs:
    def __init__(self, section: Section) -> None:
        self.entries = section

    def outputs(self) -> list[str]:
        return [f"data/datasets/{d}/{m}.html" for d in self.entries for m in self.methods(d)]

    def methods(self, dataset: str) -> list[str]:
        return self.entries[dataset].get("methods", ["sift"])

    def sources(self, dataset: str) -> list[str]:
        return [str(Path(path).expanduser()) for path in _as_list(self.entries[dataset]["files"])]

    def coordinate_files(self, dataset: str) -> list[str]:
        return [
            path
            for path in self.reading(dataset).get("coords", {}).values()
            if isinstance(path, str)
        ]

    def reading(self, dataset: str) -> dict[str, Any]:
        """The arguments of `read`."""
        # YAML reads 2024-06-01 as a date, which the record of the settings could not hold.
        options = json.loads(json.dumps(self.entries[dataset].get("read", {}), default=str))
        return in_order({k: _as_list(v) if k == "var" else v for k, v in options.items()})

    def analysis(self, dataset: str, method: str) -> Analysis:
        entry = self.entries[dataset]
        pipeline = Pipeline(method, entry.get("settings", {}).get(method))
        return Analysis(pipeline, entry.get("search", {}))

    def analysis_named(self, dataset: str, name: str) -> Analysis:
        return analysis_named(name, (self.analysis(dataset, method) for method in METHODS))

    def library_file(self, dataset: str, method: str) -> str:
        return f"data/datasets/{dataset}/libraries/{self.analysis(dataset, method).library_name}.nc"


def cleaned_folder(dataset: str, analysis: Analysis) -> str:
    runs = f"denoised/{analysis.cleaning_name}" if analysis.cleans else "runs"
    return f"data/datasets/{dataset}/{runs}"


def _as_list(value: str | Sequence[str]) -> list[str]:
    return [value] if isinstance(value, str) else list(value)
