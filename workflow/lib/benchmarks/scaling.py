"""Every method and reader at several sizes, through the API, the command line and the workflow.

A *case* is a method, with the axis along which its coefficients vary, or a file format.
"""

import sys
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from pdesift.api.discovery import discover
from pdesift.core import storage
from pdesift.reading.files import read
from pdesift.reading.to_runs import as_runs
from workflow.lib.benchmarks.datasets import (
    build,
    cost_of_fit,
    cost_of_jobs,
    fit_file,
    snakemake_command,
)
from workflow.lib.benchmarks.fields import FIELDS, WRITERS, corrupted_field
from workflow.lib.benchmarks.meters import PDESIFT, Row, commanded, launched, timed, verdict

# The keys `method` and `vary`.
Method = Mapping[str, Any]
# The methods' input on the command line and in the workflow.
NETCDF = "field.nc"


def write_inputs(folder: Path, fields: Sequence[str], points: Mapping[str, int]) -> None:
    """Each field as netCDF, and the first one in every format."""
    folder.mkdir(parents=True, exist_ok=True)
    for field in fields:
        run = corrupted_field(field, points)
        storage.write(run, folder / f"{field}.nc")
        for name, write in WRITERS.items() if field == fields[0] else ():
            write(run, folder / name)


def through_api(folder: Path, fields: Sequence[str], methods: Sequence[Method]) -> Iterator[Row]:
    """A method is timed on data in memory, and a reader up to the tidy run."""
    # Imports are not measured: a small field takes each method through all of them first.
    small = corrupted_field(fields[0], {"t": 32, "x": 48})
    for method in methods:
        discover(small, method["method"], vary=method["vary"])
    for field in fields:
        run = storage.read(folder / f"{field}.nc")
        for method in methods:
            result, seconds = timed(partial(discover, run, method["method"], vary=method["vary"]))
            yield _case(method, field) | {"cpu_seconds": seconds} | verdict(result, FIELDS[field])
    for name in WRITERS:
        _read(folder / name)
        yield _case(name, fields[0]) | {"cpu_seconds": timed(partial(_read, folder / name))[1]}


def through_command_line(
    folder: Path, fields: Sequence[str], methods: Sequence[Method]
) -> Iterator[Row]:
    """The whole of `pdesift discover`: each method on netCDF, and the default on each format."""
    field = fields[0]
    for method in methods:
        vary = ["--vary", method["vary"]] if method["vary"] else []
        options = ["--method", method["method"], *vary]
        yield _case(method, field) | commanded("discover", folder / NETCDF, FIELDS[field], *options)
    for name in WRITERS:
        yield _case(name, field) | commanded("discover", folder / name, FIELDS[field])


def through_workflow(
    folder: Path, fields: Sequence[str], methods: Sequence[Method], snakefile: Path, work: Path
) -> Iterator[Row]:
    """As entries of `datasets:`. A case costs all the jobs that lead to its file, shared or not."""
    field = fields[0]
    readers = {name: name.replace(".", "_") for name in WRITERS}
    datasets: dict[str, Any] = {
        dataset: {"files": str((folder / name).resolve())} for name, dataset in readers.items()
    }
    fits = []
    for method in methods:
        dataset = readers[NETCDF]
        if vary := method["vary"]:
            datasets[f"vary_{vary}"] = datasets[dataset] | {"search": {"vary": vary}}
            dataset = f"vary_{vary}"
        fits.append((method, dataset, fit_file(dataset, method["method"])))
    targets = [*(f"data/datasets/{d}/runs" for d in readers.values()), *(f for *_, f in fits)]
    build(datasets, targets, snakefile, work)

    for method, dataset, path in fits:
        found = verdict(storage.read_result(work / path), FIELDS[field])
        yield _case(method, field) | cost_of_fit(work, dataset, method["method"]) | found
    for name, dataset in readers.items():
        yield _case(name, field) | cost_of_jobs(work, dataset, ["read"])


def start_up(example: Path, snakefile: Path, work: Path, repeats: int = 3) -> Iterator[Row]:
    """The quickest of a few runs of each command. `example` is a run of Burgers' equation."""
    WRITERS["v5.mat"](storage.read(example), work / "burgers.mat")
    commands = {
        "python -c 'import pdesift'": (sys.executable, "-c", "import pdesift"),
        "pdesift --help": (PDESIFT, "--help"),
        "pdesift discover burgers.mat": (PDESIFT, "discover", work / "burgers.mat"),
        "snakemake --dry-run": (*snakemake_command(snakefile, work), "--dry-run"),
    }
    for name, command in commands.items():
        costs = [launched(*command)[1] for _ in range(repeats)]
        yield {"command": name} | min(costs, key=lambda cost: cost["wall_seconds"])


def _read(path: Path) -> None:
    as_runs(read(path))


def _case(case: Method | str, field: str) -> Row:
    if isinstance(case, str):
        return {"kind": "reader", "case": case, "field": field}
    name = case["method"] + (f" --vary {case['vary']}" if case["vary"] else "")
    return {"kind": "method", "case": name, "field": field}
