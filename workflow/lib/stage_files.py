"""The library and the regression, from file to file. Each records its settings and CPU time."""

from collections.abc import Mapping
from dataclasses import asdict
from time import process_time
from typing import Any

from pdesift.core.search import Search
from pdesift.core.storage import PathLike, read, record, recorded, write, write_result
from pdesift.stages import STAGES, build_library, library_from_dataset, regress
from workflow.lib.run_files import read_runs
from workflow.lib.studies.rates import split_rate_outliers, with_corrupted_rates


def build_library_file(
    cleaned: PathLike,
    target: PathLike,
    search: Search,
    options: Mapping[str, Any],
    outliers: PathLike | None = None,
) -> None:
    """`outliers` is a corrupted run, whose stored outliers go into the time derivative."""
    start = process_time()
    runs = read_runs(cleaned)
    cleaning = recorded(runs[-1], "cpu_seconds")
    if outliers:
        _, stored = split_rate_outliers(read(outliers))
        runs = [with_corrupted_rates(runs[0], stored, options)]
    options = STAGES["library"].settings(options)
    library = build_library(runs, search, **options).to_dataset()
    settings = recorded(runs[0], "settings") | {"library": options, "search": asdict(search)}
    library = record(library, "settings", **settings)
    write(record(library, "cpu_seconds", **cleaning, library=process_time() - start), target)


def regress_file(
    source: PathLike, target: PathLike, method: str, options: Mapping[str, Any]
) -> None:
    start = process_time()
    library = read(source)
    settings = recorded(library, "settings")
    result = regress(library_from_dataset(library, settings["library"]["form"]), **options)
    result.method = method
    result.diagnostics["workflow"] = {
        "settings": settings | {"regress": options},
        "cpu_seconds": recorded(library, "cpu_seconds") | {"regress": process_time() - start},
    }
    write_result(result, target)
