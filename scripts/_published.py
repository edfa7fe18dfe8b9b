"""The values that the PDE-FIND supplement printed."""

from pathlib import Path

import yaml


def read_published(path):
    return yaml.safe_load(Path(path).read_text(encoding="utf-8"))
