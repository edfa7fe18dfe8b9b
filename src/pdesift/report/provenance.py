"""What a report records of its making: the versions, and the checksums of its input."""

import hashlib
import platform
from collections.abc import Iterator, Sequence
from importlib.metadata import version

import numpy as np
import xarray as xr

from pdesift.core.origin import Origin, stamp
from pdesift.core.runs import dims, names

LIBRARIES = ("numpy", "scipy", "xarray")


def versions() -> str:
    libraries = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    return f"pdesift {version('pdesift')}, with Python {platform.python_version()}, {libraries}"


def checksums(origin: Origin, runs: Sequence[xr.Dataset]) -> Iterator[tuple[str, str]]:
    """The SHA-256 of each file, and of the values that were read, whatever they came from."""
    for file in origin.files:
        if stamp(file.path) != file.stamp:
            yield file.name, "changed or removed since it was read"
            continue
        with file.path.open("rb") as content:
            yield file.name, hashlib.file_digest(content, "sha256").hexdigest()
    digest = hashlib.sha256()
    for run in runs:
        for name in (*dims(run), *names(run, "field", "input", "rate", "error")):
            digest.update(np.ascontiguousarray(run[name]).data)
    yield "the values as read", digest.hexdigest()
