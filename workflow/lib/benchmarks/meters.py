"""Measure a call in this process, or a command in a process of its own."""

import json
import os
import subprocess
import sys
import sysconfig
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from pdesift.core.result import Result
from pdesift.models.definition import Model, Table
from workflow.lib.benchmarks import launcher
from workflow.lib.scoring import score

# One line of a benchmark's table.
Row = dict[str, Any]
Value = TypeVar("Value")

PDESIFT = Path(sysconfig.get_path("scripts")) / "pdesift"
ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL")}
# A quick call is repeated for about this long: its shortest time is the least disturbed one.
REPEAT_SECONDS = 0.3


def timed(call: Callable[[], Value]) -> tuple[Value, float]:
    """The call's value, and its CPU seconds on one thread."""
    times: list[float] = []
    with threadpool_limits(1):
        while sum(times) < REPEAT_SECONDS:
            start = time.process_time()
            value = call()
            times.append(time.process_time() - start)
    return value, min(times)


def traced_mb(call: Callable[[], object]) -> float:
    """The most that the call holds at once in Python objects and NumPy arrays."""
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


class CommandFailed(RuntimeError):
    """A measured command ended with an error. The message is the end of what it printed."""


def launched(*command: object, cap_bytes: float = 0) -> tuple[str, Row]:
    """The command's output, and its CPU seconds, wall seconds and peak resident memory."""
    arguments = [sys.executable, "-I", launcher.__file__, str(int(cap_bytes)), *map(str, command)]
    report = subprocess.run(arguments, capture_output=True, check=True, env=os.environ | ONE_THREAD)
    status, output, errors, cost = json.loads(report.stdout)
    if status:
        raise CommandFailed(f"Exit status {status}: {errors[-2000:].strip()}")
    return output, cost


def verdict(result: Result, truth: Model | Table) -> Row:
    found = score(result, truth)
    return {"right_terms": found.right_terms, "error_percent": found.error_percent}


def commanded(
    command: str, path: Path, truth: Model | Table, *options: str, cap_bytes: float = 0
) -> Row:
    """The cost and the verdict of `pdesift discover` or `pdesift fit` on a file."""
    output, cost = launched(PDESIFT, command, path, "--json", *options, cap_bytes=cap_bytes)
    return cost | verdict(Result.from_dict(json.loads(output)), truth)
