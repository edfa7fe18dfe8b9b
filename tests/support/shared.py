"""Other groups' data files, which optional tests read from a folder beside the project."""

from pathlib import Path

import pytest

FOLDER = Path(__file__).resolve().parents[3] / "shared" / "data"


def shared_file(name):
    """The file's path; skips the test where the folder is absent."""
    if not (FOLDER / name).exists():
        pytest.skip(f"needs the public data file {name}")
    return FOLDER / name
