"""The values that the PDE-FIND supplement printed."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from pdesift.core.result import Equation
from pdesift.core.storage import PathLike
from pdesift.models.definition import table_equations

# The content of workflow/published/pde_find.yaml.
Published = Mapping[str, Any]


def read_published(path: PathLike) -> Published:
    return yaml.safe_load(Path(path).read_text(encoding="utf-8"))


def published_equations(table: Mapping[str, Mapping[str, Any]]) -> list[Equation]:
    """YAML has no complex numbers, so those are text."""
    numbers = {
        lhs: {term: complex(c) if isinstance(c, str) else c for term, c in terms.items()}
        for lhs, terms in table.items()
    }
    return table_equations(numbers, list("uvw"), list("txy"), {})


def published_noise_error(entry: Mapping[str, Any], truth: Equation) -> float:
    """The mean error in percent of one level of the noise sweep; NaN if its terms were wrong."""
    if entry.get("wrong"):
        return np.nan
    return float(np.mean([100 * abs(entry[str(t)] / c - 1) for t, c in truth.coefficients.items()]))
