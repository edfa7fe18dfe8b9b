"""Settings as Snakemake compares them between runs, and as they appear in file names."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

# A part of the config, as YAML gave it.
Section = Mapping[str, Any]


def in_order(value: Any) -> Any:
    """Mappings sorted by key: Snakemake reruns a job whose params were merely reordered."""
    return json.loads(json.dumps(value, sort_keys=True))


def hashed_name(prefix: str, *settings: Any) -> str:
    """A name for the output of these settings: equal settings share one file."""
    text = json.dumps(settings, sort_keys=True)
    return f"{prefix}-{hashlib.sha256(text.encode()).hexdigest()[:6]}"
