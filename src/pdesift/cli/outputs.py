"""Refuse a bad output path before the work starts, and write all outputs or none."""

import os
import tempfile
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from pdesift.core.errors import InputError


def check_outputs(paths: Sequence[Path], suffixes: Collection[str], inputs: Sequence[Path]) -> None:
    inputs = [file for path in inputs for file in (path.iterdir() if path.is_dir() else [path])]
    for path in paths:
        # Comparing files, not names, sees through symbolic and hard links.
        if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
            raise InputError(
                f"{path} is an input, which is never overwritten: choose another name."
            )
        if path.suffix.lower() not in suffixes:
            raise InputError(f"Cannot write {path}: its name must end in {' or '.join(suffixes)}.")
        if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
            raise InputError(f"Cannot write {path}: it is no writable file. Choose another name.")
        try:
            tempfile.TemporaryFile(dir=path.parent).close()
        except OSError as error:
            raise InputError(
                f"Cannot write {path}: {error.strerror}. Choose an existing, writable folder."
            ) from None


def write_all(writers: Mapping[Path, Callable[[Path], object]]) -> None:
    """Call each writer on a draft, and put the drafts in place once all are complete."""
    from pdesift.core.storage import atomic

    with ExitStack() as stack:
        for path, write in writers.items():
            write(stack.enter_context(atomic(path)))
