"""Refuse a bad output path before the work starts."""

import os
import tempfile
from collections.abc import Collection, Sequence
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


def check_folder(folder: Path, suffix: str, inputs: Sequence[Path]) -> None:
    """A folder for files of this suffix. It is made later if it does not exist."""
    if not folder.exists():
        check_outputs([folder], [folder.suffix.lower()], inputs)
    elif not folder.is_dir():
        raise InputError(f"Cannot write into {folder}: it is no folder. Choose another name.")
    else:
        check_outputs([folder / f"figure{suffix}", *folder.glob(f"*{suffix}")], [suffix], inputs)
